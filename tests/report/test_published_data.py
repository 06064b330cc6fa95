import pandas as pd
import pytest

import earmap
from analysis.features import FEATURE_LABELS
from tests.report.panels import strict_json

pytestmark = pytest.mark.usefixtures("no_drawing")


def test_lakatos(data, run, tmp_path):
    ratings, sounds = data / "ratings/lakatos-percussive.csv", data / "timbre/Lakatos2000_Perc"
    said = " ".join(run("analyse", ratings, "--audio", sounds, "--out", tmp_path).split())
    results = strict_json(tmp_path / "results.json")
    assert results["alpha"]["value"] == pytest.approx(0.959318, abs=5e-7)
    assert results["alpha"]["ci"] == [0.949, 0.968]
    for dimensions, by_r in (("2", 0.1988), ("3", 0.1027)):
        fit = results["mds"][dimensions]
        assert by_r - 0.002 < fit["stress1"] <= by_r + 0.0005
        assert fit["normalised_stress"] == pytest.approx(fit["stress1"] ** 2)
    assert "accounts for brightness" in said and "and attack time" in said

    matrix, points, features, correlations = (
        pd.read_csv(tmp_path / f"{name}.csv")
        for name in ("dissimilarity", "coordinates_3d", "features", "correlations")
    )
    assert list(matrix) == ["stimulus", *matrix.stimulus]
    assert list(points) == ["stimulus", "dim1", "dim2", "dim3"]
    assert list(features) == ["stimulus", *FEATURE_LABELS]
    assert list(correlations)[:5] == ["feature", "dimension", "r", "p", "q"]
    r = correlations.set_index(["feature", "dimension"]).r
    assert r["centroid_mean", 2] == pytest.approx(features.centroid_mean.corr(points.dim2))


def test_an_unlabelled_mean_matrix_takes_its_sounds_names(data, tmp_path):
    folder = data / "timbre/Grey1977"
    report = earmap.analyse(
        folder / "upper_triangle.txt", audio=folder, scale="dissimilarity", out=tmp_path
    )
    written, published = (pd.read_csv(f / "dissimilarity.csv") for f in (tmp_path, folder))
    pd.testing.assert_frame_equal(written, published, check_dtype=False, atol=1e-4)
    assert report.results["alpha"]["value"] is None
    assert report.results["verdict"] == "structured"
    assert "accounts for brightness" in " ".join(report.findings)


@pytest.mark.parametrize(("level", "by_r"), [("ratio", 0.140455), ("interval", 0.122721)])
def test_helms_indscal(data, tmp_path, level, by_r):
    report = earmap.analyse(data / "ratings/helm-colours.csv", level=level, out=tmp_path)
    assert report.results["indscal"]["2"]["stress1"] == pytest.approx(by_r, abs=5e-4)


def test_singing_by_set(data, tmp_path):
    results = earmap.analyse(data / "ratings/singing.csv", by="session", out=tmp_path).results
    assert {"P11", "P52", "P53"} <= set(results["flagged"])
    assert not results["left_out"]
    assert [group["stimuli"] for group in results["groups"].values()] == [14] * 12
    for group in results["groups"].values():
        assert (tmp_path / group["folder"] / "coordinates_3d.csv").exists()


def test_songs_with_no_joint_space(data, tmp_path):
    report = earmap.analyse(data / "ratings/songs-india.csv", value_range=(0, 100), out=tmp_path)
    assert report.findings[0].startswith("No joint space exists")
    assert "--by group" in report.findings[1]
    assert strict_json(tmp_path / "results.json")["mds"]["2"]["stress1"] is None
    assert not list(tmp_path.glob("coordinates*"))


def test_listeners_who_disagree(data, tmp_path):
    report = earmap.analyse(data / "ratings/songs-pilot.csv", value_range=(0, 100), out=tmp_path)
    assert report.results["alpha"]["value"] == pytest.approx(0.073, abs=5e-4)
    assert "not to be trusted" in report.findings[0]
    assert (tmp_path / "figures/map_2d.svg").read_text(encoding="utf-8") == "Not to be trusted"


def test_psychopy_logs(data, run, tmp_path):
    columns = ["--column=participant=name", "--column=a=sound_x", "--column=b=sound_y"]
    logs = data / "ratings/imitations-psychopy"
    run("analyse", logs, *columns, "--range", 1, 7, "--missing", -1, "--out", tmp_path)
    results = strict_json(tmp_path / "results.json")
    assert (results["listeners"], results["missing_ratings"]) == (5, 52)
    assert results["alpha"]["method"] == "ICC(C,k) for incomplete data"
