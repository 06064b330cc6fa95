# With pingouin loaded here, a report is made in this process, which saves a start for each test.
import pingouin  # noqa: F401
import pytest
from markupsafe import Markup

from analysis.report.figures import Drawing


@pytest.fixture
def no_drawing(monkeypatch):
    """Leave out the drawing, which is most of a report's time, for tests of numbers and words."""

    def save(drawing, folder):
        (folder / drawing.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{drawing.path}.svg").write_text(drawing.caution, encoding="utf-8")
        return Markup("<svg></svg>")

    monkeypatch.setattr(Drawing, "save", save)
