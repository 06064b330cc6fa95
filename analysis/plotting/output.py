"""Figures as files and as part of a page."""

import hashlib
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from analysis.plotting.style import house_style, lay_out

_PNG_DPI = 300
# Dates and versions are left out, so that the same figure gives the same bytes.
_OPTIONS: dict[str, dict[str, Any]] = {
    "svg": {"metadata": dict.fromkeys(["Date", "Creator", "Format", "Type"])},
    "pdf": {"metadata": dict.fromkeys(["CreationDate", "Creator", "Producer"])},
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_type": zlib.Z_RLE}},
}
_drawn_svg: WeakKeyDictionary[Figure, bytes] = WeakKeyDictionary()


def save_figure(figure: Figure, stem: Path) -> list[Path]:
    """Write a finished figure as `stem`.svg (editable text), .pdf and .png (300 dpi)."""
    paths = [stem.with_name(f"{stem.name}.{kind}") for kind in _OPTIONS]
    stem.parent.mkdir(parents=True, exist_ok=True)
    for kind, path in zip(_OPTIONS, paths, strict=True):
        path.write_bytes(_svg(figure) if kind == "svg" else _render(figure, kind))
    return paths


def inline_svg(figure: Figure) -> Markup:
    """A finished figure as an `<svg>` element. Ids given by `set_gid` stay; others are unique."""
    drawing = _svg(figure)
    prefix = f"f{hashlib.sha256(drawing).hexdigest()[:8]}-"
    own = {artist.get_gid() for artist in figure.findobj()}

    def unique(found: re.Match[str]) -> str:
        return found[0] if found[2] in own else found[1] + prefix + found[2]

    def rewrite(tag: re.Match[str]) -> str:
        return re.sub(r'( id="|url\(#|href="#)([^")]+)', unique, tag[0])

    svg = drawing.decode()
    return Markup(re.sub(r"<[^>]+>", rewrite, svg[svg.index("<svg") :]))


def _svg(figure: Figure) -> bytes:
    if figure not in _drawn_svg:
        _drawn_svg[figure] = _render(figure, "svg")
    return _drawn_svg[figure]


def _render(figure: Figure, kind: str) -> bytes:
    with house_style():
        # The layout costs as much as a drawing, so it is done once for all formats.
        if figure.get_layout_engine():
            lay_out(figure)
            figure.set_layout_engine(None)
        file = io.BytesIO()
        with _text_as_outlines(figure) if kind == "pdf" else nullcontext():
            figure.savefig(file, format=kind, dpi=_PNG_DPI, **_OPTIONS[kind])
    return file.getvalue()


@contextmanager
def _text_as_outlines(figure: Figure) -> Iterator[None]:
    """Publishers refuse Type 3 fonts, and embedding TrueType triples the time of a drawing."""
    texts = [text for text in figure.findobj(Text) if not text.get_path_effects()]
    for text in texts:
        text.set_path_effects([Normal()])
    try:
        yield
    finally:
        for text in texts:
            text.set_path_effects([])
