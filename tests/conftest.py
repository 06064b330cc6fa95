import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from earmap.cli import cli
from tests.support import missing

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real music, tags, ratings and reference results."""
    folder = Path(os.environ.get("EARMAP_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        missing(f"the real data is not at {folder}")
    return folder


@pytest.fixture(scope="session")
def run():
    """Run the command line in this process; `ok=False` expects a refusal. Gives the output."""

    def run(*words, ok=True):
        result = CliRunner().invoke(cli, [str(word) for word in words], catch_exceptions=False)
        assert (result.exit_code == 0) == ok, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def chromium():
    """A headless Chromium, in which every host name under `.test` is this machine."""
    from playwright.sync_api import sync_playwright

    names = ["chromium", "chromium-browser", "google-chrome"]
    program = os.environ.get("EARMAP_TEST_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )
    if not program:
        missing("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program,
            args=["--host-resolver-rules=MAP *.test 127.0.0.1", "--disable-quic"],
        )
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A tab in a fresh profile. An uncaught script error fails the test."""
    context = chromium.new_context()
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture(scope="session")
def demo(run, tmp_path_factory):
    """The folder that `earmap demo` makes. Copy it before changing anything."""
    folder = tmp_path_factory.mktemp("demo") / "earmap-demo"
    run("demo", "--no-serve", "--study", folder)
    return folder
