import json
import shutil

import earmap
from tests.pages import check_page


def test_it_goes_from_tags_to_a_report_of_simulated_listeners(demo):
    results = json.loads((demo / "report" / "results.json").read_bytes())
    assert results["simulated"] and results["verdict"] == "structured"
    assert (results["stimuli"], results["listeners"]) == (8, 20)
    assert results["correlates"] and results["mantel"] and not results["notes"]


def test_its_matrix_reads_back_though_the_names_hold_commas(demo):
    ratings = earmap.read_ratings(demo / "report" / "dissimilarity.csv", scale="dissimilarity")
    assert len(ratings.frame) == 28 and "piano, tender" in ratings.stimuli


def test_the_map_gives_further_tags_below_each_name(demo):
    drawing = (demo / "report" / "figures" / "map_2d.svg").read_text(encoding="utf-8")
    assert drawing.count(">piano, tender<") == 1 and "sad" in drawing


def test_its_pages_suit_every_screen_and_reader(demo, page):
    for path in ["tags/clusters.html", "stimuli/index.html", "report/report.html"]:
        page.goto((demo / path).as_uri())
        check_page(page, f"demo-{path.partition('/')[0]}")


def test_it_can_be_made_again(demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "moved")
    shutil.rmtree(folder / "report")
    earmap.make_demo(study=folder)
    for file in ["stimuli/manifest.json", "report/dissimilarity.csv"]:
        assert (folder / file).read_bytes() == (demo / file).read_bytes()


def test_another_study_is_left_alone(run, tmp_path):
    settings = earmap.init(study=tmp_path)
    assert "holds another study" in run("demo", "--no-serve", "--study", tmp_path, ok=False)
    assert list(tmp_path.iterdir()) == [settings]
