"""Figures as files and as part of a page."""

import hashlib
import io
import re
from pathlib import Path
from typing import Any

from markupsafe import Markup
from matplotlib.figure import Figure

from analysis.plotting.style import house_style, lay_out

_PNG_DPI = 300
# Dates and versions are left out, so that the same figure gives the same bytes.
_OPTIONS: dict[str, dict[str, Any]] = {
    "svg": {"metadata": dict.fromkeys(["Date", "Creator", "Format", "Type"])},
    "pdf": {"metadata": dict.fromkeys(["CreationDate", "Creator", "Producer"])},
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
}


def save_figure(figure: Figure, stem: Path) -> list[Path]:
    """Write a finished figure as `stem`.svg, .pdf and .png."""
    paths = [stem.with_name(f"{stem.name}.{kind}") for kind in _OPTIONS]
    stem.parent.mkdir(parents=True, exist_ok=True)
    for kind, path in zip(_OPTIONS, paths, strict=True):
        path.write_bytes(_render(figure, kind))
    return paths


def inline_svg(figure: Figure) -> Markup:
    """A finished figure as an `<svg>` element. Ids given by `set_gid` stay; others are unique."""
    drawing = _render(figure, "svg")
    prefix = f"f{hashlib.sha256(drawing).hexdigest()[:8]}-"
    own = {artist.get_gid() for artist in figure.findobj()}

    def unique(found: re.Match[str]) -> str:
        return found[0] if found[2] in own else found[1] + prefix + found[2]

    def rewrite(tag: re.Match[str]) -> str:
        return re.sub(r'( id="|url\(#|href="#)([^")]+)', unique, tag[0])

    svg = drawing.decode()
    return Markup(re.sub(r"<[^>]+>", rewrite, svg[svg.index("<svg") :]))


def _render(figure: Figure, kind: str) -> bytes:
    with house_style():
        # The layout costs as much as a drawing, so it is done once for all formats.
        if figure.get_layout_engine():
            lay_out(figure)
            figure.set_layout_engine(None)
        file = io.BytesIO()
        figure.savefig(file, format=kind, dpi=_PNG_DPI, **_OPTIONS[kind])
    return file.getvalue()
