"""The paper-sized set, from real songs, judged only by the files that are written."""

from itertools import permutations

import numpy as np
import pandas as pd
import pyloudnorm
import pytest
import soundfile
from scipy.signal import resample_poly

from earmap.building import build
from earmap_core.files import sha256_of
from earmap_core.stimulus_set import read_stimulus_set
from tests.building.signals import oversampled_peak_db, standard_lufs
from tests.building.studies import assert_no_stretch_twice, contents


def assert_levels(folder):
    stimuli = read_stimulus_set(folder).stimuli
    sounds = [soundfile.read(folder / stimulus.file)[0] for stimulus in stimuli]
    standard = [standard_lufs(sound, 44_100) for sound in sounds]
    usual = list(map(pyloudnorm.Meter(44_100).integrated_loudness, sounds))
    for readings in [standard, usual]:
        assert readings == pytest.approx([-23] * 19, abs=0.1)
        assert np.ptp(readings) < 0.1
    assert [stimulus.loudness_lufs for stimulus in stimuli] == pytest.approx(usual, abs=0.02)
    peaks = list(map(oversampled_peak_db, sounds))
    assert [stimulus.true_peak_dbtp for stimulus in stimuli] == pytest.approx(peaks, abs=0.02)
    assert max(peaks) <= -1
    assert "lowered" not in (folder / "index.html").read_text(encoding="utf-8")


def assert_files(folder):
    sounds = {}
    for stimulus in read_stimulus_set(folder).stimuli:
        sounds[stimulus.name], rate = soundfile.read(folder / f"{stimulus.name}.wav", dtype="int16")
        assert (rate, sounds[stimulus.name].shape) == (44_100, (77_175,))
        assert sha256_of(folder / stimulus.file) == stimulus.sha256
    assert len(list((folder / "pairs").iterdir())) == 342
    for a, b in permutations(sounds, 2):
        pair, _ = soundfile.read(folder / "pairs" / f"{a}__{b}.wav", dtype="int16")
        assert len(pair) == 4100 * 441 // 10
        assert np.array_equal(pair, np.concatenate([sounds[a], np.zeros(26_460), sounds[b]]))


def assert_slices(slices):
    assert (slices.groupby("stimulus").source.nunique() == 25).all() and len(slices) == 475
    assert slices.length_s.between(0.15, 0.25).all() and slices.length_s.std() > 0.025
    assert (slices.start_s >= 7.5).all() and (slices.start_s + slices.length_s <= 22.5).all()
    np.testing.assert_allclose(slices.onset_s - slices.start_s, 0.01, atol=1e-5)
    assert (slices.audible == (slices.position_s < 1.75)).all()
    assert 16 < slices.audible.sum() / 19 < 19
    assert_no_stretch_twice(slices.assign(source=slices.source.str.replace("pop_066", "pop_059")))


def assert_slices_explain_the_sound(folder, rows):
    """Follow the recipe again from slices.csv, with another resampler and meter."""
    mix, levels = np.zeros(4 * 44_100), []
    for row in rows.itertuples():
        song, rate = soundfile.read(row.source)
        start, length = round(row.start_s * rate), round(row.length_s * 44_100)
        piece = resample_poly(song[start - 320 : start + 9000], 441, 320)[441:][:length]
        piece *= 10 ** (row.gain_db / 20)
        levels.append(standard_lufs(piece, 44_100))
        fades = np.minimum(np.minimum(np.arange(length), np.arange(length)[::-1]) / 2205, 1)
        mix[round(row.position_s * 44_100) :][:length] += piece * fades
    assert np.ptp(levels) < 0.1
    np.testing.assert_allclose(rows.position_s.diff()[1:], rows.length_s[:-1] - 0.1, atol=1e-5)
    fades = np.minimum(np.minimum(np.arange(77_175), np.arange(77_175)[::-1]) / 4410, 1)
    written, _ = soundfile.read(folder / f"{rows.stimulus.iloc[0]}.wav")
    assert np.std(mix[:77_175] * fades - written) < 0.01 * np.std(written)


def test_the_paper_sized_set(data, run, tmp_path, capfd):
    ranking, folder = data / "music" / "ranking.csv", tmp_path / "first" / "stimuli"
    output = run("build", ranking, "--study", folder.parent, "--workers", 3)
    assert "117 of the 171 pairs share songs" in output
    assert output.count("same recording") == 2 and "pop_066" in output and "rock_076" in output
    assert capfd.readouterr().err == ""
    assert_files(folder)
    assert_levels(folder)
    slices = pd.read_csv(folder / "slices.csv")
    assert_slices(slices)
    assert_slices_explain_the_sound(folder, slices[slices.stimulus == "guitar"])
    assert read_stimulus_set(folder).ranking_sha256 == sha256_of(ranking)
    assert contents(build(ranking, study=tmp_path / "second", workers=1).folder) == contents(folder)


def test_two_encodings_of_one_song_share_no_stretch(data, tmp_path):
    ranking = tmp_path / "ranking.csv"
    rows = [f"{name},1,{data}/music/audio/pop_0{name}.mp3" for name in (59, 66)]
    ranking.write_text("\n".join(["cluster,rank,path", *rows]), encoding="utf-8")
    result = build(ranking, study=tmp_path)
    assert_no_stretch_twice(result.slices.assign(source="the same"))
    assert result.shared_songs.shared_songs.tolist() == [1]
