import shutil
import unicodedata

import pytest

import earmap
from analysis.report import REPORT_ENTRIES, making
from analysis.report.sounds import match_sounds, playable
from tests.experiment.studies import write_stimuli
from tests.report.panels import panel, ratings_of, saved

pytestmark = pytest.mark.usefixtures("no_drawing")


def contents_of(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name[0] != "."]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_stale_files_go_and_the_users_stay(tmp_path):
    out, first = tmp_path / "out", panel(5, 2).assign(group=lambda rows: rows.participant)
    earmap.analyse(saved(first, tmp_path), by="group", out=out)
    own = ["notes.txt", "features.csv", "figures/edited.svg", "groups/01-P1/mine.txt"]
    for name in own:
        (out / name).write_text("mine")
    files = earmap.analyse(saved(panel(2), tmp_path), out=out).results["files"]
    assert sorted(contents_of(out)) == sorted([*files, *own])
    assert "coordinates_2d.csv" not in files
    assert {name.split("/")[0] for name in files} <= set(REPORT_ENTRIES)


def test_an_interruption_leaves_the_earlier_report_whole(tmp_path, monkeypatch):
    out = tmp_path / "out"
    earmap.analyse(saved(panel(4, 2), tmp_path), out=out)
    before = contents_of(out)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(making, "write_in_words", interrupt)
    with pytest.raises(KeyboardInterrupt):
        earmap.analyse(saved(panel(3, 2), tmp_path), out=out)
    assert contents_of(out) == before


def test_a_report_never_overwrites_its_input_or_a_strangers_file(tmp_path):
    file = saved(panel(), tmp_path, "dissimilarity.csv")
    with pytest.raises(earmap.EarmapError, match="would overwrite or be mixed with the ratings"):
        earmap.analyse(file, out=tmp_path)
    with pytest.raises(earmap.EarmapError, match="no earlier report"):
        earmap.analyse(saved(panel(), tmp_path), out=tmp_path)


@pytest.fixture
def named_sounds(tmp_path):
    write_stimuli(tmp_path / "built", ["one"])

    def named_sounds(*files):
        (tmp_path / "sounds").mkdir()
        for file in files:
            shutil.copy(tmp_path / "built/0.wav", tmp_path / "sounds" / file)
        return tmp_path / "sounds"

    return named_sounds


def test_sounds_are_matched_by_name(named_sounds):
    files = {
        "01": "01.wav",
        "1": "1.WAV",
        "Piano.G#4": "Piano.G#4.wav",
        "Flûte": unicodedata.normalize("NFD", "Flûte.wav"),
        "stimuli\\oboe.wav": "oboe.wav",
        "HORN": "horn.wav",
    }
    folder = named_sounds(*files.values(), "._01.wav", "unrated.wav")
    found = match_sounds(ratings_of(panel(list(files), 1)), folder)
    assert {name: path.name for name, path in found.items()} == files


@pytest.mark.parametrize(
    ("files", "message"),
    [(["a.wav", "01.wav"], "no sound for '1'"), (["a.wav", "1.wav", "1.flac"], "could be '1'")],
)
def test_a_missing_or_doubtful_sound_is_named(named_sounds, files, message):
    with pytest.raises(earmap.EarmapError, match=message):
        match_sounds(ratings_of(panel(["a", "1"], 1)), named_sounds(*files))


def test_many_sounds_are_compressed_for_the_page(named_sounds, monkeypatch):
    monkeypatch.setattr("analysis.report.sounds._MOST_WAV_BYTES", 100)
    sounds = playable({"a": named_sounds("a.wav") / "a.wav"})
    assert sounds.urls["a"].startswith("data:audio/mpeg")
    assert "MP3" in sounds.remark
