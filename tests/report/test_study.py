import shutil

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

import earmap
from earmap_core.files import sha256_of
from earmap_core.stimulus_set import MANIFEST_FILE, read_stimulus_set
from tests.experiment.studies import write_stimuli, write_study
from tests.report.panels import panel, saved

NAMES = [str(number) for number in range(1, 9)]
TOML = 'title = "Eight tones"\n[experiment]\nscale_points = 7\n[analysis]\nlevel = "interval"'

pytestmark = pytest.mark.usefixtures("no_drawing")


@pytest.fixture(scope="module")
def simulated_study(tmp_path_factory):
    """Rising tones that stand for clusters which lie in a row in tag space."""
    study = write_study(tmp_path_factory.mktemp("study"), TOML, NAMES)
    tags = study.tags_folder
    tags.mkdir()
    saved(pd.DataFrame({"tag": [f"tag{n}" for n in NAMES], "cluster": NAMES}), tags, "clusters.csv")
    apart = abs(np.subtract.outer(range(8), range(8))) / 8
    pd.DataFrame(apart, pd.Index(NAMES, name="cluster"), NAMES).to_csv(
        tags / "cluster_distances.csv"
    )
    (tags / "ranking.csv").write_text("cluster,rank,path\n")
    spliced = {"kind": "spliced", "ranking_sha256": sha256_of(tags / "ranking.csv")}
    manifest = read_stimulus_set(study.stimuli_folder).model_copy(update=spliced)
    (study.stimuli_folder / MANIFEST_FILE).write_text(manifest.model_dump_json())
    earmap.simulate(study=study, listeners=6)
    return study.folder


@pytest.fixture
def study(simulated_study, tmp_path):
    return shutil.copytree(simulated_study, tmp_path / "study")


def test_a_simulated_study_is_labelled_described_and_linked_to_its_tags(study):
    with pytest.raises(earmap.EarmapError, match="--simulated"):
        earmap.analyse(study=study)
    report = earmap.analyse(study=study, simulated=True)
    results = report.results
    assert (report.folder, results["title"]) == (study / "report", "Eight tones")
    assert all(words in results["methods"] for words in ("to 7 (most", "interval", "20 ms of sil"))
    assert results["mantel"]["r"] > 0.5
    assert "further apart in tag space were heard as less alike" in " ".join(report.findings)

    assert results["simulated"] is True
    labelled = [report.page, report.folder / "SIMULATED.txt", *report.folder.rglob("*.tex")]
    for path in [*labelled, *report.folder.rglob("*.svg")]:
        assert "simulated" in path.read_text(encoding="utf-8").lower(), path
    assert "simulated" in load_workbook(report.folder / "tables.xlsx")["about"]["A4"].value
    assert str(study) not in report.page.read_text(encoding="utf-8")


def test_the_export_gives_the_same_numbers(study, tmp_path):
    own = earmap.analyse(study=study, simulated=True).results
    exported = earmap.export(study=study, simulated=True).folder
    options = {"simulated": True, "level": "interval", "audio": study / "stimuli"}
    again = earmap.analyse(exported, out=tmp_path / "out", **options).results
    for key in ("alpha", "mds", "correlates", "flagged"):
        assert again[key] == own[key]


def test_tags_of_another_clustering_are_not_used(study):
    (study / "tags/ranking.csv").write_text("cluster,rank,path\n1,1,other.mp3\n")
    results = earmap.analyse(study=study, simulated=True).results
    assert results["mantel"] is None
    assert "not built from the present tags/ranking.csv" in results["notes"][0]


def test_sounds_that_were_not_rated_are_never_measured(study, tmp_path):
    shutil.copy(study / "stimuli/0.wav", study / "stimuli/1.wav")
    report = earmap.analyse(study=study, simulated=True)
    assert "'2' are not the sounds that were rated" in report.results["notes"][0]
    assert not (report.folder / "features.csv").exists()
    write_stimuli(tmp_path / "other", NAMES, lowest_hz=100)
    with pytest.raises(earmap.EarmapError, match="not the sounds that were rated"):
        earmap.analyse(study=study, simulated=True, audio=tmp_path / "other")


def test_nothing_of_the_study_reaches_an_outside_file(study, tmp_path):
    frame = panel(NAMES, 3)
    results = earmap.analyse(saved(frame, tmp_path), study=study).results
    assert results["title"] == "Ratings in ratings.csv"
    assert results["settings"]["analysis"]["level"] == "ratio"
    assert (results["mantel"], results["sha256"]["sounds"]) == (None, {})
    similarities = saved(frame.rename(columns={"dissimilarity": "similarity"}), tmp_path)
    with pytest.raises(earmap.EarmapError, match="--range"):
        earmap.analyse(similarities, study=study)


def test_options_for_files_are_refused_for_a_study(study):
    with pytest.raises(earmap.EarmapError, match="describe rating files"):
        earmap.analyse(study=study, value_range=(1, 9))
