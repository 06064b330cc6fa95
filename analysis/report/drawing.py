"""The report's figures. Each takes plain values, so that another process can draw it."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from analysis.plotting import INK, MUTED, PALETTE, RULE, new_figure, place_labels
from analysis.report.words import shortened
from earmap_core.arrays import Floats

_ARROW = "#eaa877"
_WIDE_IN = 7.0
_SMALL_IN = (3.4, 2.9)
_MOST_NAMED = 60
_MOST_VECTOR_POINTS = 2000


def stimulus_map(
    points: Floats, labels: Sequence[str], outlines: Sequence[Floats], key: str
) -> Figure:
    """The paper's Figure 2. The page finds the points and labels by ids that start with `key`."""
    # Wide regions run off the plot, or they would squeeze the points into its middle.
    room = 0.12 * np.ptp(points, axis=0).max()
    low, high = points.min(axis=0) - room, points.max(axis=0) + room
    extent = np.vstack([points, *outlines]).clip(low, high)
    width, height = np.ptp(extent, axis=0)
    figure = new_figure(_WIDE_IN, float(np.clip(0.5 + 6.2 * height / width, 3.6, 6.6)))
    axes = _plane(figure.add_subplot(), extent, (1, 2), margin=0.09)
    layers = sum(np.ptp(each, axis=0).prod() for each in outlines) / (width * height or 1)
    alpha = float(np.clip(0.15 / max(layers, 1), 0.015, 0.13))
    regions = PolyCollection(outlines, color=PALETTE[0], alpha=alpha, linewidths=0.5)
    axes.add_collection(regions, autolim=False)
    _stimuli(axes, points, labels, key, size_pt=8 if len(points) <= 30 else 6)
    return figure


def map_with_arrows(
    points: Floats, labels: Sequence[str], arrows: Mapping[str, Floats], key: str
) -> Figure:
    """The 3-D map from the front and from above. An arrow's length in 3-D is its R."""
    reach = np.abs(points).max()
    tips = np.reshape(list(arrows.values()), (-1, 3)) * reach
    extent = np.vstack([points, tips])
    spans = np.ptp(extent, axis=0)
    heights = np.clip(5.4 * spans[1:] / spans[0], 2.4, 4.0) + 0.4
    figure = new_figure(_WIDE_IN, heights.sum())
    grid = figure.add_gridspec(2, height_ratios=heights)
    panels = [
        _plane(figure.add_subplot(grid[row]), extent[:, [0, row + 1]], (1, row + 2), margin=0.1)
        for row in range(2)
    ]
    letters = list(ascii_uppercase[: len(arrows)])
    if arrows:
        entries = [f"{letter}  {name}" for letter, name in zip(letters, arrows, strict=True)]
        style = {"handlelength": 0, "frameon": False, "fontsize": 8, "labelcolor": PALETTE[1]}
        blanks = [Line2D([], [], linestyle="") for _ in entries]
        figure.legend(blanks, entries, loc="outside lower center", ncols=3, **style)
    for number, axes in enumerate(panels, 1):
        ends = tips[:, [0, number]]
        if arrows:
            origin = np.zeros(len(ends))
            lengths: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1}
            axes.quiver(origin, origin, *ends.T, color=_ARROW, width=0.002, zorder=1, **lengths)
        for letter, end in zip(letters, ends, strict=True):
            beyond = 6 * end / (np.hypot(*end) or 1)
            place: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "center"}
            axes.annotate(letter, end, beyond, color=PALETTE[1], size=8, weight="bold", **place)
        _stimuli(axes, points[:, [0, number]], labels, f"{key}-{number}", size_pt=6.5)
    return figure


def heat_map(matrix: pd.DataFrame) -> Figure:
    figure = new_figure(6.4, 5.4)
    axes = figure.add_subplot()
    axes.set_facecolor(RULE)
    image = axes.imshow(matrix, cmap="viridis", vmin=0, interpolation="none")
    named = len(matrix) <= _MOST_NAMED
    names = [shortened(name, 26) for name in matrix.index] if named else []
    size_pt = min(8, 230 / len(matrix) + 1)
    axes.set_xticks(range(len(names)), names, rotation=90, fontsize=size_pt)
    axes.set_yticks(range(len(names)), names, fontsize=size_pt)
    axes.tick_params(length=0, labelcolor=INK)
    axes.spines[:].set_visible(False)
    if not named:
        axes.set(xlabel=f"{len(matrix):,} stimuli")
    bar = figure.colorbar(image, ax=axes, shrink=0.6)
    bar.set_label("Dissimilarity", size=9, color=INK)
    bar.ax.tick_params(labelsize=8, colors=MUTED)
    bar.ax.spines[:].set_visible(False)
    return figure


def scree_plot(table: pd.DataFrame) -> Figure:
    figure = new_figure(*_SMALL_IN)
    axes, count = figure.add_subplot(), table["dimensions"]
    axes.fill_between(count, table["random_low"], table["random_high"], color=RULE, linewidth=0)
    axes.plot(count, table["random_mean"], "--", color=MUTED, linewidth=1, label="Shuffled")
    axes.plot(count, table["stress1"], "o-", markersize=4, clip_on=False, label="Ratings")
    axes.set(xlabel="Dimensions", ylabel="Stress-1", xticks=count, ylim=(0, None))
    axes.legend(frameon=False, fontsize=8, loc="upper right")
    return figure


def shepard_diagram(pairs: pd.DataFrame, dimensions: int) -> Figure:
    figure = new_figure(*_SMALL_IN)
    axes = figure.add_subplot()
    _cloud(axes, pairs["dissimilarity"], pairs["distance"])
    line = pairs.drop_duplicates("disparity")
    axes.plot(line["dissimilarity"], line["disparity"], color=PALETTE[1], linewidth=1.2)
    axes.set(xlabel="Mean dissimilarity", ylabel=f"Distance in the {dimensions}-D map")
    return figure


def listener_weights(weights: pd.DataFrame) -> Figure:
    figure = new_figure(4.6, 4.2)
    axes, points = figure.add_subplot(), weights[["dim1", "dim2"]].dropna()
    low, high = min(points.min(axis=None), 0.9), max(points.max(axis=None), 1.1)
    ends = (low - 0.12 * (high - low), high + 0.12 * (high - low))
    axes.plot(ends, ends, color=RULE, linewidth=1)
    axes.plot(points["dim1"], points["dim2"], "o", markersize=4 if len(points) < 100 else 2)
    axes.set(xlim=ends, ylim=ends, aspect=1)
    axes.set(xlabel="Weight on INDSCAL dimension 1", ylabel="Weight on INDSCAL dimension 2")
    if len(points) <= _MOST_NAMED:
        place_labels(axes, points, [shortened(name, 12) for name in points.index], size_pt=7)
    return figure


def tag_scatter(in_tags: Floats, heard: Floats) -> Figure:
    figure = new_figure(4.6, 3.5)
    axes = figure.add_subplot()
    _cloud(axes, in_tags, heard)
    ends = np.array([in_tags.min(), in_tags.max()])
    axes.plot(ends, np.polyval(np.polyfit(in_tags, heard, 1), ends), color=PALETTE[1])
    axes.set(xlabel="Cosine distance in tag space", ylabel="Mean dissimilarity")
    return figure


def group_maps(common: Floats, labels: Sequence[str], groups: Mapping[str, Floats]) -> Figure:
    """Each group's map, already laid over the common one."""
    figure = new_figure(_WIDE_IN, 5.8)
    axes = _plane(figure.add_subplot(), np.vstack([common, *groups.values()]), (1, 2), margin=0.09)
    marks = []
    for points, colour, marker in zip(groups.values(), PALETTE, "os^DvP<X", strict=False):
        spokes = list(np.stack([common, points], axis=1))
        axes.add_collection(LineCollection(spokes, colors=colour, linewidths=0.6))
        marks += axes.plot(*points.T, marker, color=colour, markersize=3.5)
    names = [shortened(name, 20) for name in groups]
    figure.legend(marks, names, loc="outside lower center", ncols=4, frameon=False, fontsize=8)
    place_labels(axes, common, labels, size_pt=7)
    return figure


def _plane(axes: Axes, extent: Floats, dimensions: tuple[int, int], *, margin: float) -> Axes:
    """Axes on which a unit is as long across as up, so that distances can be read."""
    low, high = extent.min(axis=0), extent.max(axis=0)
    room = margin * (high - low).max() * np.array([1, 0.6])
    axes.update_datalim([low - room, high + room])
    axes.margins(0)
    axes.set_aspect(1, adjustable="datalim")
    axes.locator_params(nbins=6)
    axes.set(xlabel=f"Dimension {dimensions[0]}", ylabel=f"Dimension {dimensions[1]}")
    return axes


def _stimuli(axes: Axes, points: Floats, labels: Sequence[str], key: str, size_pt: float) -> None:
    size = 5 if len(points) <= _MOST_NAMED else 3
    axes.plot(*points.T, "o", color=PALETTE[0], markersize=size, gid=f"{key}-points")
    if len(points) <= 2 * _MOST_NAMED:
        for number, text in enumerate(place_labels(axes, points, labels, size_pt=size_pt)):
            text.set_gid(f"{key}-label-{number}")


def _cloud(axes: Axes, x: Floats, y: Floats) -> None:
    many = len(x) > _MOST_VECTOR_POINTS
    size, alpha = (1, 0.15) if many else (3.5, 0.55)
    axes.plot(x, y, "o", markersize=size, alpha=alpha, markeredgewidth=0, rasterized=many)
    axes.locator_params(nbins=5)
