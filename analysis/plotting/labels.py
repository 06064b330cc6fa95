"""Naming the points of a scatter plot so that no label covers another."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from numpy.typing import ArrayLike

from analysis.plotting.style import INK, MUTED, house_style, lay_out, make_plain
from earmap_core.arrays import Booleans, Floats

_MARKER_PT = 3.5
_MARGIN_PT = 1.0
_DOTS = 12
_GAPS_PT = (4.0, 10.0, 18.0, 28.0, 42.0, 60.0)
# Right, left, above, below, then the directions between them: the order of preference.
_ANGLES = np.radians(
    [0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250], dtype=float
)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def place_labels(
    axes: Axes,
    points: ArrayLike,
    labels: Sequence[str],
    *,
    size_pt: float = 8,
    colours: Sequence[str] | None = None,
) -> list[Annotation]:
    """Label points [n, 2], given in data units. Call this last, once the axes' limits are set.

    A label that has to stand off gets a line to its point. One for which there is no room is
    hidden. Labels from earlier calls, other texts and the legend are kept clear.
    """
    points = np.asarray(points, dtype=float).reshape(-1, 2)
    figure = axes.figure
    assert isinstance(figure, Figure)
    with house_style():
        lay_out(figure)
        pixels_per_pt = figure.dpi / 72
        others = [each for each in [*axes.texts, axes.get_legend()] if each and each.get_visible()]
        taken = np.reshape([each.get_window_extent().extents for each in others], (-1, 4))
        texts = [
            _label(axes, point, label, size_pt, colour)
            for point, label, colour in zip(
                points, labels, [INK] * len(points) if colours is None else colours, strict=True
            )
        ]
        sizes = np.reshape([text.get_window_extent().size for text in texts], (-1, 2))
        anchors = axes.transData.transform(points) / pixels_per_pt
        frame = np.array(axes.bbox.extents) / pixels_per_pt
        boxes = _arrange(anchors, sizes / pixels_per_pt, frame, taken / pixels_per_pt)
        for text, anchor, box in zip(texts, anchors, boxes, strict=True):
            text.set_visible(bool(np.isfinite(box).all()))
            text.xyann = tuple(np.nan_to_num((box[:2] + box[2:]) / 2 - anchor))
        ends = np.clip(anchors, boxes[:, :2], boxes[:, 2:])
        far = np.hypot(*(ends - anchors).T) > _GAPS_PT[0] + 1
        data_ends = axes.transData.inverted().transform(ends[far] * pixels_per_pt)
        leaders = list(np.stack([points[far], data_ends], axis=1))
        axes.add_collection(LineCollection(leaders, colors=MUTED, linewidths=0.4), autolim=False)
    return texts


def _label(axes: Axes, point: Floats, label: str, size_pt: float, colour: str) -> Annotation:
    text = axes.annotate(
        str(label),
        (point[0], point[1]),
        (0, 0),
        textcoords="offset points",
        ha="center",
        va="center",
        fontsize=size_pt,
        color=colour,
        in_layout=False,
        annotation_clip=False,
    )
    make_plain(text)
    return text


def _arrange(anchors: Floats, sizes: Floats, frame: Floats, taken: Floats) -> Floats:
    """A box (left, bottom, right, top) for each label, in points; NaN where there is no room."""
    markers = np.hstack([anchors - _MARKER_PT, anchors + _MARKER_PT])
    boxes = np.full((len(anchors), 4), np.nan)
    apart = np.linalg.norm(anchors[:, None] - anchors, axis=2)
    # Points in a crowd have the fewest choices, so they choose first.
    order = np.argsort(-np.nansum(np.exp(-apart / 30), axis=1), kind="stable")
    # All the labels that fit beside their points are placed before any that need a line.
    for gaps in (_GAPS_PT[:1], _GAPS_PT[1:]):
        for index in order[np.isnan(boxes[order, 0])]:
            options = _options(anchors[index], sizes[index] / 2 + _MARGIN_PT, gaps)
            neighbours = np.delete(markers, index, axis=0)
            inside = np.hstack([options[:, :2] >= frame[:2], options[:, 2:] <= frame[2:]])
            options = options[inside.all(axis=1)]
            options = options[~_touching(options, np.vstack([boxes, neighbours, taken]))]
            lines = _dotted_lines(anchors[index], options)
            clear = ~_touching(lines.reshape(-1, 4), boxes).reshape(-1, _DOTS).any(axis=1)
            if clear.any():
                # A label that is as near to another point as to its own could be misread.
                doubtful = _touching(options, neighbours + np.array([-3, -3, 3, 3]))
                choice = np.argmax(clear.astype(int) + (clear & ~doubtful))
                boxes[index], taken = options[choice], np.vstack([taken, lines[choice]])
    return boxes


def _dotted_lines(anchor: Floats, options: Floats) -> Floats:
    """Dots along the line from a point to each box, as boxes of no size: [box, dot, 4]."""
    reach = np.clip(anchor, options[:, :2], options[:, 2:]) - anchor
    return np.tile(anchor + reach[:, None] * np.linspace(0.1, 1, _DOTS)[:, None], 2)


def _options(anchor: Floats, half_size: Floats, gaps_pt: Sequence[float]) -> Floats:
    """Boxes around a point, nearest first."""
    sides = np.clip(_DIRECTIONS * 1.5, -1, 1) * half_size
    centres = np.vstack([anchor + sides + gap * _DIRECTIONS for gap in gaps_pt])
    return np.hstack([centres - half_size, centres + half_size])


def _touching(options: Floats, boxes: Floats) -> Booleans:
    left, bottom, right, top = options.T[:, :, None]
    across = (left < boxes[:, 2]) & (right > boxes[:, 0])
    touching: Booleans = (across & (bottom < boxes[:, 3]) & (top > boxes[:, 1])).any(axis=1)
    return touching
