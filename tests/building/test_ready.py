import shutil

import numpy as np
import pyloudnorm
import pytest
import soundfile

from earmap.building import build
from earmap_core.errors import EarmapError
from tests.building.signals import oversampled_peak_db, standard_lufs, write_audio
from tests.building.studies import sounds_of


def tone(seconds, peak, rate=44_100):
    return peak * np.sin(2 * np.pi * 997 * np.arange(round(seconds * rate)) / rate)


def build_ready(tmp_path, sounds, **options):
    (tmp_path / "in").mkdir(exist_ok=True)
    for name, samples in sounds.items():
        soundfile.write(tmp_path / "in" / f"{name}.wav", samples, 44_100, "FLOAT")
    return build(tmp_path / "in", study=tmp_path, ready=True, **options)


def test_sounds_keep_their_lengths_and_get_one_level(tmp_path):
    write_audio(tmp_path / "in" / "G#4.2.FLAC", tone(0.25, 0.9, 48_000), 48_000)
    result = build_ready(tmp_path, {"01": tone(1.3, 0.5), "NA": tone(0.5, 2e-4)})
    sounds = sounds_of(result)
    assert {name: each.shape for name, each in sounds.items()} == {
        "01": (57_330,),
        "G#4.2": (11_025,),
        "NA": (22_050,),
    }
    assert [standard_lufs(each, 44_100) for each in sounds.values()] == pytest.approx(
        [-23] * 3, abs=0.05
    )
    assert result.manifest.stimuli[0].gain_db == pytest.approx(-23 + 9.03, abs=0.05)


def test_mono_beside_stereo_is_measured_as_it_reaches_both_ears(tmp_path):
    one = tone(0.5, 0.3)
    sounds = sounds_of(build_ready(tmp_path, {"mono": one, "stereo": np.c_[one, -one]}))
    np.testing.assert_allclose(sounds["mono"] * [1, -1], sounds["stereo"], atol=1e-4)
    assert standard_lufs(sounds["mono"], 44_100) == pytest.approx(-23, abs=0.05)
    pair, _ = soundfile.read(tmp_path / "stimuli" / "pairs" / "mono__stereo.wav")
    assert np.array_equal(
        pair, np.vstack([sounds["mono"], np.zeros((26_460, 2)), sounds["stereo"]])
    )


def test_kept_levels_are_kept_to_the_sample_and_shown(run, tmp_path):
    for name, peak in {"full": 0.9999, "soft": 0.05}.items():
        write_audio(tmp_path / "in" / f"{name}.wav", tone(0.5, peak), 44_100)
    output = run("build", "--ready", tmp_path / "in", "--keep-levels", "--study", tmp_path)
    assert "-29.1       +0.0  soft" in output
    for name in ["full.wav", "soft.wav"]:
        assert np.array_equal(
            *(soundfile.read(tmp_path / each / name)[0] for each in ["in", "stimuli"])
        )


def test_kept_levels_go_down_together_rather_than_clip(tmp_path):
    result = build_ready(tmp_path, {"hot": tone(0.5, 2), "soft": tone(0.5, 0.2)}, keep_levels=True)
    hot, soft = sounds_of(result).values()
    np.testing.assert_allclose(hot, 10 * soft, atol=3e-4)
    assert oversampled_peak_db(hot) <= -1
    assert "lowered" in result.notes[0] and "'hot'" in result.notes[0]


def test_a_very_quiet_sound_gets_24_bits(tmp_path):
    result = build_ready(tmp_path, {"a": tone(0.5, 5e-4), "b": tone(0.5, 0.1)}, keep_levels=True)
    pair, _ = soundfile.read(result.folder / "pairs" / "a__b.wav")
    np.testing.assert_allclose(
        pair, np.r_[tone(0.5, 5e-4), np.zeros(26_460), tone(0.5, 0.1)], atol=2e-7
    )


def test_surround_is_mixed_down(tmp_path):
    centre_and_left_behind = tone(0.5, 0.2)[:, None] * [0, 0, 1, 1, 1, 0]
    result = build_ready(tmp_path, {"a": centre_and_left_behind}, keep_levels=True)
    np.testing.assert_allclose(
        sounds_of(result)["a"], tone(0.5, 0.2)[:, None] * [1.4142, 0.7071], atol=1e-4
    )
    assert "stereo" in result.notes[0]


def test_real_formats_build_once_the_named_ones_are_removed(data, tmp_path):
    (tmp_path / "in").mkdir()
    for path in (data / "formats").iterdir():
        shutil.copyfile(path, tmp_path / "in" / path.name)
    with pytest.raises(EarmapError) as refusal:
        build_ready(tmp_path, {})
    named = [path for path in (tmp_path / "in").iterdir() if path.name in str(refusal.value)]
    assert str(refusal.value).count("too short") == 2 and len(named) == 6
    for path in named:
        path.unlink()
    sounds = sounds_of(build_ready(tmp_path, {}, pairs=False))
    assert len(sounds) == 9 and sounds["alac"].shape == (384_973, 2)
    assert np.ptp([standard_lufs(sound, 44_100) for sound in sounds.values()]) < 0.1


@pytest.mark.parametrize("study", ["Grey1977", "Lakatos2000_Perc"])
def test_published_timbre_sets_are_levelled(data, tmp_path, study):
    result = build(data / "timbre" / study, study=tmp_path, ready=True, pairs=False)
    sounds = sounds_of(result).values()
    meter = pyloudnorm.Meter(44_100).integrated_loudness
    levels = [meter(s) if len(s) > 0.4 * 44_100 else standard_lufs(s, 44_100) for s in sounds]
    assert np.ptp(levels) < 0.1
    assert max(map(oversampled_peak_db, sounds)) <= -1


def test_pair_files_above_40_stimuli_only_on_request(tmp_path):
    (tmp_path / "study.toml").write_text("[stimuli]\ngap_ms = 0")
    folder = build_ready(tmp_path, {number: tone(0.01, 0.1) for number in range(41)}).folder
    assert not (folder / "pairs").exists()
    build_ready(tmp_path, {}, pairs=True)
    assert len(list((folder / "pairs").iterdir())) == 41 * 40


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no audio files"),
        ({"a.wav": 1, "a.flac": 1}, "same name"),
        ({"long.wav": 601}, "long.wav has 601 seconds of sound; earmap takes at most 600"),
        ({f"{number}.wav": 550 for number in range(7)}, "at most 3,600"),
        ({f"{number}.wav": 1 for number in range(501)}, "501 sounds"),
    ],
)
def test_unfit_folders_are_refused(tmp_path, files, message):
    for name, seconds in files.items():
        write_audio(tmp_path / "in" / name, np.zeros(10 * seconds), 10)
    with pytest.raises(EarmapError, match=message):
        build_ready(tmp_path, {})
