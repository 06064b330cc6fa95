"""A study as each release stored it opens whole. Its answers were made up by a script."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import earmap
from experiment.app import create_app
from experiment.database import close_database

STORED = Path(__file__).with_name("stored")
UNFINISHED = {"Authorization": "Bearer the-token-of-an-unfinished-listener"}


@pytest.fixture(params=sorted(STORED.iterdir()), ids=lambda folder: folder.name)
def study(request, tmp_path):
    folder = shutil.copytree(request.param, tmp_path / "study")
    with closing(sqlite3.connect(folder / "responses.sqlite")) as database:
        database.executescript((folder / "responses.sql").read_text(encoding="utf-8"))
    return folder


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_the_export_still_holds_all_that_it_did(study):
    then = {file.name: read(file) for file in (study / "export").glob("*.csv")}
    assert len(then) >= 6 and not any(table.empty for table in then.values())
    earmap.export(study=study)
    for name, table in then.items():
        pd.testing.assert_frame_equal(read(study / "export" / name)[table.columns], table)
    assert earmap.study_ratings(study, simulated=True).listeners == ["S001", "S002"]


def test_its_listeners_go_on_and_are_analysed_with_their_sounds(study):
    app = create_app(study)
    client = app.test_client()
    run = client.post("/api/run", headers=UNFINISHED).json
    assert [trial["rated"] for trial in run["trials"]] == [True] * 3 + [False] * 6
    assert client.get(f"/sounds/{run['sounds'][0]}.wav").status_code == 200
    for index in range(3, 9):
        client.put(f"/api/trials/{index}", json={"rating": 2}, headers=UNFINISHED)
    for code, status in [("F", 201), ("señal", 409), ("unlisted", 403)]:
        reply = client.post("/api/participants", json={"code": code, "consent": True})
        assert reply.status_code == status
    close_database(app)
    results = earmap.analyse(study=study).results
    assert results["listeners"] == 3 and "fire alarm" in results["left_out"]["L002"]
    assert set(results["sha256"]["sounds"]) == {"01", "NA", "Flûte", "G#4"}
