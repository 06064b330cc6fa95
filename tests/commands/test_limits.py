"""Input past a stated limit is refused at once, under a cap on memory and time."""

import os
import subprocess
import sys
import wave

import pytest

from earmap_core import limits
from tests.support import ROOT

resource = pytest.importorskip("resource")


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1_000_000_000, 1_000_000_000))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def table(path, header, rows):
    path.write_text("\n".join([header, *rows]))
    return path


def huge_table(folder):
    with (folder / "tags.csv").open("wb") as file:
        file.truncate(4 * limits.MAX_TABLE_BYTES)
    return ["tags", "space", "tags.csv"]


def many_tracks(folder):
    rows = (f"{number},sad" for number in range(limits.MAX_TRACKS + 1))
    return ["tags", "cluster", table(folder / "tags.csv", "track_id,tag", rows)]


def many_tags(folder):
    rows = (f"{number % 9},t{number}" for number in range(limits.MAX_VOCABULARY + 1))
    return ["tags", "moods", table(folder / "tags.csv", "track_id,tag", rows)]


def many_clusters(folder):
    rows = (f"{number},1,a.wav" for number in range(limits.MAX_STIMULI + 1))
    return ["build", table(folder / "ranking.csv", "cluster,rank,path", rows)]


def many_rated_stimuli(folder):
    rows = (f"P,{number},{number + 1},3" for number in range(100_000))
    return ["analyse", table(folder / "ratings.csv", "participant,a,b,dissimilarity", rows)]


def long_sound(folder):
    with wave.open(str(folder / "long.wav"), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000 * (limits.MAX_SOUND_S + 1)))
    return ["features", "long.wav", "--out", "features.csv"]


@pytest.mark.parametrize(
    "make", [huge_table, many_tracks, many_tags, many_clusters, many_rated_stimuli, long_sound]
)
def test_it_is_refused_clearly(tmp_path, make):
    done = subprocess.run(
        [sys.executable, "-m", "earmap", *make(tmp_path)],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        preexec_fn=capped,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode == 1 and done.stderr.count("\n") == 1, done.stderr
    assert "earmap takes at most" in done.stderr


def test_the_manual_states_every_limit():
    manual = (ROOT / "docs" / "files.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        if name.startswith("MAX_"):
            assert f"{value:,}" in manual or f"{value // 1_000_000:,} MB" in manual, name
