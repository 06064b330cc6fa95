"""Names of files, and what a rebuild keeps."""

import errno
import subprocess
import sys
from pathlib import PureWindowsPath

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmap.building import build
from earmap_core.errors import EarmapError
from stimuli_builder.building import writing
from stimuli_builder.building.file_names import pair_files, stimulus_files
from tests.building.signals import write_song
from tests.building.studies import contents, write_ranking, write_settings

AWKWARD = [
    "../up",
    "/",
    "a\\b",
    "Rock",
    "rock",
    "CON",
    "nul.x",
    "a",
    "a__b",
    "b__c",
    "c",
    "a_",
    "_c",
]


def build_named(study, names, **options):
    folder = study / "-".join(names)
    for seed, name in enumerate(names):
        write_song(folder / f"{name}.wav", seed, duration_s=0.2)
    return build(folder, study=study, ready=True, **options)


@given(
    st.lists(
        st.sampled_from(AWKWARD) | st.text(min_size=1) | st.text("aA_. é", min_size=1), unique=True
    )
)
def test_any_names_give_safe_and_distinct_files(names):
    files = stimulus_files(names)
    everything = [*files, *pair_files(files)]
    assert len({file.casefold() for file in everything}) == len(names) ** 2
    for file in everything:
        assert PureWindowsPath(file).name == file and len(file.encode()) < 150
        assert not set(file) & set('<>:"/\\|?*\0\n') and not file.startswith(".")
        assert file.split(".")[0].strip().upper() not in {"CON", "NUL", "AUX", "PRN", "COM1"}


def test_names_change_only_where_they_must():
    names = ["mellow, sad", "G#4.1", "Señal 音", "a/b", "a_b", "Rock", "rock", "aux", "console"]
    stems = [
        "mellow, sad",
        "G#4.1",
        "Señal 音",
        "a_b-2",
        "a_b",
        "Rock",
        "rock-2",
        "aux-sound",
        "console",
    ]
    assert stimulus_files(names) == [f"{stem}.wav" for stem in stems]


def test_awkward_cluster_names_stay_names_and_stay_in_the_folder(pool, tmp_path):
    study = write_settings(tmp_path / "study", duration_ms=200, songs_per_stimulus=1)
    ranking = write_ranking(
        tmp_path / "r.csv", {name: [pool[n % 6]] for n, name in enumerate(AWKWARD)}
    )
    result = build(ranking, study=study)
    assert [stimulus.name for stimulus in result.manifest.stimuli] == AWKWARD
    assert pd.read_csv(result.folder / "slices.csv").stimulus.unique().tolist() == AWKWARD
    assert len(list(result.folder.rglob("*.wav"))) == len(list(tmp_path.rglob("*.wav"))) == 13**2


def test_a_rebuild_removes_its_own_old_files_only(pool, tmp_path):
    folder = build(
        write_ranking(tmp_path / "r.csv", {"old": pool[:2], "edited": pool[2:]}), study=tmp_path
    ).folder
    theirs = ["notes.txt", "mine.wav", "edited.wav", "pairs/x__y.wav", "pairs/more/z.txt"]
    (folder / "pairs" / "more").mkdir()
    for name in theirs:
        (folder / name).write_text(name)
    ours = {"a.wav", "b.wav", "manifest.json", "index.html"}
    build_named(tmp_path, ["a", "b"])
    assert set(contents(folder)) == {*ours, *theirs, "pairs/a__b.wav", "pairs/b__a.wav"}
    build_named(tmp_path, ["a", "b"], pairs=False)
    assert set(contents(folder)) == {*ours, *theirs}
    assert [(folder / name).read_text() for name in theirs] == theirs


@pytest.mark.parametrize("name", ["c.wav", "pairs/a__c.wav"])
def test_a_users_file_in_the_way_is_not_overwritten(tmp_path, name):
    folder = build_named(tmp_path, ["a", "b"]).folder
    (folder / name).write_text("mine")
    before = contents(folder)
    with pytest.raises(EarmapError, match=f"would overwrite '{name}'"):
        build_named(tmp_path, ["a", "c"])
    assert contents(folder) == before


def test_a_build_never_replaces_its_own_sources(tmp_path):
    folder = write_song(tmp_path / "stimuli" / "a.wav", 0, duration_s=1).parent
    with pytest.raises(EarmapError, match=r"would overwrite 'a\.wav'"):
        build(folder, study=tmp_path, ready=True)
    (folder / "a.wav").unlink()
    before = contents(build_named(tmp_path, ["a", "b"]).folder)
    for source in [folder, folder / "pairs"]:
        with pytest.raises(EarmapError, match="belongs to the set that this build would replace"):
            build(source, study=tmp_path, ready=True)
    assert contents(folder) == before


def test_a_damaged_manifest_is_mended_by_building_again(tmp_path):
    folder = build_named(tmp_path, ["a", "b"]).folder
    before = contents(folder)
    (folder / "manifest.json").write_text("{")
    assert contents(build_named(tmp_path, ["a", "b"]).folder) == before


@pytest.mark.parametrize(
    ("failure", "message"),
    [(KeyboardInterrupt, "Stopped"), (OSError(errno.ENOSPC, ""), "disk is full")],
)
def test_a_build_that_fails_midway_leaves_the_earlier_set(
    run, tmp_path, monkeypatch, failure, message
):
    before = contents(build_named(tmp_path, ["a", "b"]).folder)
    write_pcm, written = writing.write_pcm, []

    def fail_on_the_third(*args, **options):
        written.append(write_pcm(*args, **options))
        if len(written) == 3:
            raise failure

    monkeypatch.setattr(writing, "write_pcm", fail_on_the_third)
    assert message in run(
        "build", "--ready", tmp_path / "a-b", "--keep-levels", "--study", tmp_path, ok=False
    )
    assert contents(tmp_path / "stimuli") == before


def test_a_build_with_no_database_loads_nothing_slow_that_it_does_not_need(pool, tmp_path):
    ranking = write_ranking(tmp_path / "r.csv", {"a": pool})
    script = "import sys, earmap; earmap.build(sys.argv[1], study=sys.argv[2]); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script, ranking, tmp_path], text=True
    ).split()
    assert "pyloudnorm" in loaded
    assert not {"flask", "sqlalchemy", "numba", "av", "matplotlib", "sklearn"} & set(loaded)


def test_the_page_plays_each_stimulus_and_shows_names_as_text(pool, page, tmp_path):
    names = ["<b>50% #1?</b>", "http: Señal"]
    result = build(
        write_ranking(tmp_path / "r.csv", {names[0]: pool[:4], names[1]: pool[2:]}), study=tmp_path
    )
    page.goto((result.folder / "index.html").as_uri())
    assert page.locator(".stimulus h2").all_text_contents() == names
    page.wait_for_function(
        "[...document.querySelectorAll('audio')].every(a => a.duration === 1.75)"
    )
    assert page.locator(".stimulus tbody tr").count() == len(result.slices)
    assert page.locator(".matrix tbody td").all_text_contents() == ["·", "2", "2", "·"]
