"""One whole report with awkward names, made as a user's plain script makes it."""

import os
import subprocess
import sys
from functools import partial
from itertools import combinations
from xml.etree import ElementTree

import pandas as pd
import pytest
from openpyxl import load_workbook

from analysis.report.second_process import SecondProcess
from earmap_core.pages import data_url
from earmap_core.processes import one_more_process
from tests.experiment.studies import write_stimuli
from tests.report.panels import panel, saved, strict_json

NAMES = ["01", "NA", "=1+1", "$x^{$", "</script><b>", "Flûte & G#4", "__proto__", "50%_\\n"]

# No __main__ guard, and a thread, as in a server.
SCRIPT = """
import sys, threading, earmap
print("started")
thread = threading.Thread(
    target=lambda: earmap.analyse("ratings.csv", audio="sounds", out="out", simulated=True)
)
thread.start()
thread.join()
print(sorted({"flask", "sqlalchemy"} & set(sys.modules)))
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    write_stimuli(folder / "sounds", NAMES, sound_s=0.6)
    saved(panel(NAMES, 6).assign(status="simulated"), folder)
    (folder / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["started", "[]"], "")
    return folder / "out"


def test_every_figure_comes_in_three_formats_and_says_that_it_is_simulated(report):
    names = ["map_2d", "map_3d", "dissimilarity", "scree", "shepard", "indscal_weights"]
    for stem in (report / "figures" / name for name in names):
        assert stem.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert stem.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
        drawing = ElementTree.parse(stem.with_suffix(".svg")).getroot()
        assert "Simulated listeners" in "".join(drawing.itertext())
    assert strict_json(report / "results.json")["alpha"]["value"] > 0.8


def test_names_stay_text_in_the_workbook_and_in_latex(report):
    sheet = load_workbook(report / "tables.xlsx")["dissimilarity"]
    cells = [*sheet[1][1:], *sheet["A"][1:]]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in NAMES}
    matrix = pd.read_csv(report / "dissimilarity.csv")
    assert sheet["C2"].value == pytest.approx(matrix.iloc[0, 2])
    rows = (
        (report / "tables/stress_per_stimulus.tex").read_text(encoding="utf-8").splitlines()[8:13]
    )
    assert all(row.replace(r"\&", "").count("&") == 2 for row in rows)
    assert not any(sign in row.replace(f"\\{sign}", "") for row in rows for sign in "$%#_")


def test_a_click_plays_that_stimulus_offline(report, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((report / "report.html").as_uri())
    assert page.locator("b").count() == 0
    for number, name in enumerate(NAMES):
        page.locator(".map_2d").get_by_text(name, exact=True).first.click()
        sound = data_url((report.parent / f"sounds/{number}.wav").read_bytes(), "audio/wav")
        assert page.locator("audio").get_attribute("src") == sound
    page.locator(".map_3d").get_by_role("button", name="NA", exact=True).first.press("Enter")
    page.wait_for_function("document.querySelector('audio').ended")
    page.locator(".map_2d").get_by_role("button", name="01", exact=True).click()
    sound = data_url((report.parent / "sounds/0.wav").read_bytes(), "audio/wav")
    assert page.locator("audio").get_attribute("src") == sound
    assert all(url.startswith(("file:", "data:")) for url in requests)


def test_points_are_where_the_coordinates_say_and_labels_do_not_overlap(report, page):
    page.goto((report / "report.html").as_uri())
    points = pd.read_csv(
        report / "coordinates_2d.csv", keep_default_na=False, dtype={"stimulus": str}
    )
    drawn = page.locator(".map_2d .stimulus").evaluate_all(
        "marks => marks.map(mark => [mark.textContent, mark.cx.baseVal.value])"
    )
    assert [name for name, _ in drawn] == [name.lstrip("'") for name in points.stimulus]
    assert points.dim1.corr(pd.Series([x for _, x in drawn])) > 0.9999
    boxes = [label.bounding_box() for label in page.locator(".map_2d [id*=label]").all()]
    assert len(boxes) == len(NAMES)
    for a, b in combinations(boxes, 2):
        assert any(
            a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at]
            for at, size in (("x", "width"), ("y", "height"))
        )


def test_work_is_finished_here_if_the_second_process_dies():
    pool = one_more_process()
    pool.submit(os._exit, 1)
    helper = SecondProcess(pool)
    assert helper.start(os.getpid)() == os.getpid()
    assert helper.share([partial(abs, -n) for n in range(3)], "") == [0, 1, 2]
    pool.shutdown()
