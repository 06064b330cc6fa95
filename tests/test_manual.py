"""The manual's examples run, in a copy of the demo's folder, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil

import pytest

import earmap
from earmap_core.settings.reading import read_settings
from experiment.app import create_app
from experiment.database import close_database
from experiment.steps import read_steps
from tests.experiment.people import Listener
from tests.support import ROOT, code_blocks

PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


def pages_with(*languages):
    return [page for page in PAGES if any(code_blocks(page, each) for each in languages)]


@pytest.fixture
def workplace(demo, tmp_path, monkeypatch):
    """The demo, with the `sounds` and the `logs.csv` that examples speak of."""
    folder = shutil.copytree(demo, tmp_path / "demo")
    shutil.copytree(demo / "stimuli", folder / "sounds", ignore=shutil.ignore_patterns("*.json"))
    frame = earmap.study_ratings(demo, simulated=True).frame
    logs = {"subject": frame.participant, "first": frame.a, "second": frame.b}
    frame[[]].assign(**logs, answer=9 - frame.dissimilarity).to_csv(folder / "logs.csv")
    monkeypatch.chdir(folder)
    return folder


def take_part():
    app = create_app()
    for code in ("ann", "bob", "cyd"):
        Listener(app.test_client(), code).finish()
    close_database(app)


@pytest.mark.parametrize("page", pages_with("sh", "python"))
def test_the_commands_and_scripts_run(page, workplace, run, monkeypatch):
    for line in "".join(code_blocks(page, "sh")).replace("\\\n", "").splitlines():
        match shlex.split(line):
            case ["cd", folder]:
                monkeypatch.chdir(folder)
            case ["earmap", "serve", *options]:
                run("serve", *options, "--help")
                take_part()
            case ["earmap", *words]:
                run(*words)
            case _:
                pytest.fail(f"This line is not run: {line}")
    for script in code_blocks(page, "python"):
        exec(script, {})


@pytest.mark.parametrize("page", pages_with("toml"))
def test_the_settings_are_valid(page, tmp_path):
    path = tmp_path / "study.toml"
    for block in code_blocks(page, "toml"):
        path.write_text(block, encoding="utf-8")
        settings = read_settings(path)
        read_steps(settings.experiment, path)
        assert settings.model_fields_set


def test_the_page_of_settings_is_what_the_code_says():
    script = runpy.run_path(str(ROOT / "docs" / "make_settings_page.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["settings_page"]()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    source = ROOT / page
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", source.read_text("utf-8")):
        target = source.parent / file if file else source
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
