import shutil

import numpy as np
import pyloudnorm
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from earmap.building import build
from earmap_core.errors import EarmapError
from earmap_core.settings.stimuli import StimulusSettings
from stimuli_builder.splicing.splice import splice, spliced_frames
from tests.building.signals import standard_lufs, write_audio, write_song
from tests.building.studies import (
    assert_no_stretch_twice,
    contents,
    sounds_of,
    write_ranking,
    write_settings,
)


def build_from(study, songs, **options):
    return build(write_ranking(study / "ranking.csv", songs), study=study, **options)


def songs_used(result):
    return set(result.slices.source.str.extract(r"([^/]+)\.\w+$")[0])


@settings(max_examples=12)
@given(
    seed=st.integers(0, 2**40),
    picks=st.lists(
        st.lists(st.integers(0, 5), min_size=2, max_size=5, unique=True), min_size=1, max_size=3
    ),
    duration_ms=st.integers(300, 1200),
    shortest_ms=st.integers(120, 200),
    overlap_ms=st.integers(0, 60),
    rate=st.sampled_from([16_000, 22_050, 44_100]),
)
def test_any_set_is_full_level_and_uses_no_stretch_twice(
    pool, tmp_path_factory, seed, picks, duration_ms, shortest_ms, overlap_ms, rate
):
    study = write_settings(
        tmp_path_factory.mktemp("study"),
        duration_ms=duration_ms,
        slice_min_ms=shortest_ms,
        overlap_ms=overlap_ms,
        sample_rate=rate,
    )
    result = build_from(
        study, {n: [pool[i] for i in each] for n, each in enumerate(picks)}, seed=seed
    )
    assert_no_stretch_twice(result.slices)
    assert result.slices.length_s.between(shortest_ms / 1000 - 1e-4, 0.2501).all()
    for name, sound in sounds_of(result).items():
        rows = result.slices[result.slices.stimulus == name]
        assert len(sound) == round(duration_ms * rate / 1000)
        assert (rows.position_s + rows.length_s).max() >= duration_ms / 1000 - 1e-4
        assert rows.source.nunique() == len(picks[int(name)])
        if duration_ms >= 400:
            assert pyloudnorm.Meter(rate).integrated_loudness(sound) == pytest.approx(-23, abs=0.1)
        else:  # The standard prints its filters for 48 kHz only; they differ a little at 16.
            assert standard_lufs(sound, rate) == pytest.approx(-23, abs=0.15)
        assert sound[0] == sound[-1] == 0


@given(
    slices=st.lists(st.tuples(st.integers(1200, 2000), st.floats(-60, 6)), min_size=3, max_size=8),
    overlap_ms=st.integers(0, 100),
)
def test_the_levels_of_the_songs_leave_no_trace(slices, overlap_ms):
    recipe = StimulusSettings(sample_rate=8000, duration_ms=250, overlap_ms=overlap_ms)
    rng = np.random.default_rng(0)
    plain = [rng.normal(0, 0.1, length).astype("f") for length, _ in slices]
    scaled = [piece * 10 ** (db / 20) for piece, (_, db) in zip(plain, slices, strict=True)]
    joined = splice(scaled, recipe)
    np.testing.assert_allclose(joined.samples, splice(plain, recipe).samples, atol=1e-5)
    assert joined.positions[-1] + len(plain[-1]) == spliced_frames([*map(len, plain)], recipe)


def test_the_seed_decides_and_the_workers_do_not(pool, tmp_path):
    songs = {"a": pool[:4], "b": pool[2:], "c": pool[::2]}
    first = contents(build_from(tmp_path, songs, seed=1, workers=1).folder)
    assert contents(build_from(tmp_path, songs, seed=1, workers=5).folder) == first
    assert contents(build_from(tmp_path, songs, seed=2).folder)["a.wav"] != first["a.wav"]


def test_unusable_songs_are_named_and_reserves_step_in(pool, tmp_path):
    (tmp_path / "broken.mp3").write_text("no sound here")
    write_audio(tmp_path / "silent.wav", np.zeros(80_000), 8000)
    write_song(tmp_path / "blip.wav", 9, duration_s=0.1)
    unusable = ["broken.mp3", "missing.wav", "silent.wav", "blip.wav"]
    result = build_from(
        write_settings(tmp_path, songs_per_stimulus=3), {"a": [pool[0], *unusable, *pool[1:]]}
    )
    assert songs_used(result) == {"song0", "song1", "song2"}
    assert all(name in " ".join(result.notes) for name in unusable)


def test_rank_counts_rather_than_row_order(pool, tmp_path):
    rows = [f"01;{rank};{song}" for rank, song in zip([10, 9, 2, 11], pool, strict=False)]
    (tmp_path / "r.csv").write_text("\n".join(["Group;Rank;Path", *rows]), encoding="utf-8")
    study = write_settings(tmp_path, songs_per_stimulus=2)
    result = build(tmp_path / "r.csv", study=study, columns={"cluster": "Group"})
    assert songs_used(result) == {"song1", "song2"}
    assert list(sounds_of(result)) == ["01"]


def test_one_file_under_two_spellings_is_one_song(tmp_path):
    song = write_song(tmp_path / "songs" / "one.wav", 0, duration_s=30)
    result = build_from(
        tmp_path, {"a": [song, "songs/one.wav"], "b": ["songs\\..\\songs\\ONE.wav"]}
    )
    assert set(result.slices.source) == {"../songs/one.wav"}
    assert_no_stretch_twice(result.slices)
    assert "'a' lists a song more than once" in result.notes[0]


@pytest.mark.parametrize("copy", ["copy.wav", "copy.flac", "copy.mp3"])
def test_a_copy_in_another_format_and_level_is_the_same_song(tmp_path, copy):
    samples, _ = soundfile.read(write_song(tmp_path / "one.wav", 0, duration_s=30, rate=16_000))
    write_audio(tmp_path / copy, np.concatenate([np.zeros(400), samples / 2]), 16_000)
    result = build_from(tmp_path, {"a": ["one.wav"], "b": [copy]})
    slices = result.slices
    slices.loc[slices.stimulus == "b", "start_s"] -= 0.025
    assert_no_stretch_twice(slices.assign(source="the same"))
    assert result.shared_songs.shared_songs.tolist() == [1]


def test_different_songs_with_one_rhythm_are_not_taken_for_copies(pool, tmp_path):
    result = build_from(tmp_path, {"a": pool[:3], "b": pool[3:]})
    assert result.shared_songs.shared_songs.tolist() == [0]


def test_short_songs_give_what_their_middle_holds(tmp_path):
    songs = [write_song(tmp_path / f"{seed}.wav", seed, duration_s=2) for seed in range(25)]
    slices = build_from(tmp_path, {"a": songs}).slices
    assert slices.source.nunique() == 25
    assert (slices.start_s >= 0.5).all() and (slices.start_s + slices.length_s <= 1.5).all()


def test_the_ends_of_a_song_are_the_last_resort(tmp_path):
    result = build_from(tmp_path, {"a": [write_song(tmp_path / "one.wav", 0, duration_s=7)]})
    assert "their ends were used" in result.notes[0]
    assert_no_stretch_twice(result.slices)


def test_too_little_sound_is_refused_rather_than_padded(tmp_path):
    with pytest.raises(EarmapError, match=r"(?s)songs of 'a' do not hold enough.*one\.wav"):
        build_from(tmp_path, {"a": [write_song(tmp_path / "one.wav", 0, duration_s=2)]})
    assert not (tmp_path / "stimuli").exists()


def test_stereo_that_cancels_sounds_like_its_channel(pool, tmp_path):
    for index, song in enumerate(pool[:2]):
        left, rate = soundfile.read(song)
        write_audio(tmp_path / f"{index}.wav", np.c_[left, -left], rate)
    from_stereo = sounds_of(build_from(tmp_path, {"a": ["0.wav", "1.wav"]}))["a"]
    np.testing.assert_allclose(
        from_stereo, sounds_of(build_from(tmp_path, {"a": pool[:2]}))["a"], atol=1e-3
    )


def test_subfolders_are_stimuli(pool, tmp_path):
    places = [
        "Flûte #1/A.WAV",
        "Flûte #1/disc 2/b.wav",
        "音/c.wav",
        "音/d.wav",
        "__MACOSX/e.wav",
        "f.wav",
    ]
    for song, place in zip(pool, places, strict=True):
        (tmp_path / "songs" / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(song, tmp_path / "songs" / place)
    (tmp_path / "songs" / "音" / "._c.wav").write_text("resource fork")
    (tmp_path / "songs" / "empty").mkdir()
    result = build(tmp_path / "songs", study=tmp_path)
    assert list(sounds_of(result)) == ["Flûte #1", "音"]
    assert songs_used(result) == {"A", "b", "c", "d"}
    assert "'empty'" in result.notes[0] and "'f.wav'" in result.notes[1]


def test_songs_in_every_real_format(data, tmp_path):
    result = build_from(tmp_path, {"a": sorted((data / "formats").iterdir())})
    assert {
        "alac",
        "mutagen_example",
        "pydub_format_test",
        "surround_5_1",
        "vbr_cover",
    } < songs_used(result)
    for song in (data / "formats").iterdir():
        refused = f"{song.name} is silent, too short" in " ".join(result.notes)
        assert (song.stem in songs_used(result)) != refused


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("cluster,rank,path\na,1,\n", "--audio"),
        ("cluster,rank,path\na,1,gone.wav\n", r"row 2: no song of 'a' was found.*gone\.wav"),
        ("cluster,rank,path\na,first,x.wav\n", "row 2.*first"),
        ("cluster,path\na,x.wav\n", "no column 'rank'"),
        ("cluster,rank,path\n" + "".join(f"{n},1,x.wav\n" for n in range(501)), "501 clusters"),
    ],
    ids=["no paths", "no songs", "bad rank", "no rank", "too many"],
)
def test_a_faulty_ranking_gets_one_message(tmp_path, table, message):
    (tmp_path / "ranking.csv").write_text(table)
    with pytest.raises(EarmapError, match=message):
        build(tmp_path / "ranking.csv", study=tmp_path)


def test_settings_that_contradict_each_other_are_named(tmp_path):
    with pytest.raises(EarmapError, match="overlap_ms must be at least 10 below slice_min_ms"):
        build(study=write_settings(tmp_path, overlap_ms=150))


def test_the_default_source_is_the_studys_ranking(pool, run, tmp_path):
    assert "earmap tags cluster" in run("build", "--study", tmp_path, ok=False)
    (tmp_path / "tags").mkdir()
    write_ranking(tmp_path / "tags" / "ranking.csv", {"a": pool[:3], "b": pool[2:]})
    assert "1 of the 1 pairs share songs" in run("build", "--study", tmp_path)
