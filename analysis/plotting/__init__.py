"""Figures in one style, as files and inside pages. The same figure gives the same bytes."""

from analysis.plotting.labels import place_labels
from analysis.plotting.output import inline_svg, save_figure
from analysis.plotting.style import INK, MUTED, PALETTE, RULE, new_figure

__all__ = [
    "INK",
    "MUTED",
    "PALETTE",
    "RULE",
    "inline_svg",
    "new_figure",
    "place_labels",
    "save_figure",
]
