"""The look that all figures share. The caller's own Matplotlib settings are left as they were."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any

from cycler import cycler
from matplotlib import font_manager, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

INK = "#1d2329"
MUTED = "#56606a"
RULE = "#d8dce0"
# The pages' accent, then colours after Okabe and Ito, which colour-blind readers can tell apart.
PALETTE = ("#1f5f8b", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#7f7f7f")

_FONT = "DejaVu Sans"
_SETTINGS = {
    "font.size": 9,
    "font.sans-serif": [_FONT, "Verdana", "Arial"],
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "earmap",
}
_NOT_IN_XML = re.compile("[\x00-\x09\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# Matplotlib's settings are global, and the dashboard draws in threads.
_settings_lock = RLock()


class _PaperFigure(Figure):
    def add_subplot(self, *args: Any, **kwargs: Any) -> Any:
        with house_style():
            axes = super().add_subplot(*args, **kwargs)
            axes.tick_params(colors=MUTED, labelsize=8, length=3, width=0.7)
        return axes


def new_figure(width_in: float, height_in: float) -> Figure:
    """An empty figure, unknown to pyplot, whose text is always drawn as it is written."""
    with house_style():
        figure = _PaperFigure(figsize=(width_in, height_in), dpi=72, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


@contextmanager
def house_style() -> Iterator[None]:
    with _settings_lock, style.context(["default", _SETTINGS]), warnings.catch_warnings():
        # If no installed font has a letter, PDF and PNG show a box. SVG leaves it to the browser.
        warnings.filterwarnings("ignore", "(Glyph .* missing|Matplotlib currently does not)")
        yield


def lay_out(figure: Figure) -> None:
    """Make all text plain and give the axes their final places. Call within `house_style`."""
    for text in figure.findobj(Text):
        make_plain(text)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    for axes in figure.axes:
        axes.apply_aspect()
        legend = axes.get_legend()
        # A legend at "best" would search for its place anew several times in every drawing.
        if legend and getattr(legend, "_loc", None) == 0:
            left, bottom = axes.transAxes.inverted().transform(legend.get_window_extent().p0)
            legend.set_bbox_to_anchor(None)
            legend.set_loc((left, bottom))


def make_plain(text: Text) -> None:
    """Show a text as it is written, `$` included, in fonts that have its letters."""
    text.set_parse_math(False)
    text.set_usetex(False)
    text.set_text(_NOT_IN_XML.sub(" ", text.get_text()))
    if not text.get_text().isascii():
        others = {_family_with(letter) for letter in text.get_text() if not letter.isascii()}
        text.set_fontfamily(["sans-serif", *sorted(others - {_FONT})])


@cache
def _family_with(letter: str) -> str:
    installed = [font for font in font_manager.fontManager.ttflist if "Resort" not in font.name]
    for font in sorted(installed, key=lambda font: (font.name != _FONT, font.name, font.fname)):
        if font.style == "normal" and font.weight == 400 and ord(letter) in _letters(font.fname):
            return font.name
    return _FONT


@cache
def _letters(font_file: str) -> frozenset[int]:
    try:
        font = font_manager.get_font(font_file)
    except (OSError, RuntimeError):
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
