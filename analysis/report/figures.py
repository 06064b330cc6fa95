"""Which figures a report has, and what goes into each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from analysis.feature_names import FEATURE_LABELS
from analysis.plotting import MUTED, PALETTE, inline_svg, save_figure
from analysis.report import drawing
from analysis.report.contents import Background, Section
from analysis.report.words import shortened
from analysis.scaling import procrustes
from earmap_core.arrays import Floats

_MOST_ARROWS = 6
_MOST_TAGGED_POINTS = 40
# Features that point the same way within this cosine are drawn as one arrow, the best.
_SAME_DIRECTION = 0.95


@dataclass(frozen=True)
class Drawing:
    """A figure still to be drawn. `path` is within the report's folder, with no extension."""

    path: str
    draw: Callable[[], Any]
    caution: str
    group: str | None

    def save(self, folder: Path) -> Markup:
        figure = self.draw()
        # A figure is copied into slides without its page, so it carries its own caution.
        if self.caution or self.group:
            words = " · ".join(filter(None, [shortened(self.group or "", 24), self.caution]))
            figure.suptitle(words, size=8, color=PALETTE[1] if self.caution else MUTED)
        save_figure(figure, folder / self.path)
        return inline_svg(figure)


def rating_figures(section: Section, background: Background) -> Iterator[Drawing]:
    """The figures that need no acoustic features."""
    analysis, mapped = section.analysis, section.analysis.map
    names = list(analysis.observed.index)
    if mapped:
        regions, labels = mapped.drawn_regions, _labels(names, background.tags)
        outlines = [regions.outline(index) for index in range(len(names))] if regions else []
        points, key = mapped.fits[2].coordinates, f"map-{section.number}"
        yield _drawing(section, "map_2d", drawing.stimulus_map, points, labels, outlines, key)
    ordered = _like_with_like(analysis.dissimilarity)
    yield _drawing(section, "dissimilarity", drawing.heat_map, ordered)
    if not mapped:
        return
    if mapped.indscal:
        weights = mapped.indscal.listener_table()
        yield _drawing(section, "indscal_weights", drawing.listener_weights, weights)
    yield _drawing(section, "scree", drawing.scree_plot, mapped.scree)
    pairs = mapped.fullest.shepard()[["dissimilarity", "disparity", "distance"]]
    yield _drawing(section, "shepard", drawing.shepard_diagram, pairs, max(mapped.fits))
    if section.tag_link:
        upper = np.triu_indices(len(names), 1)
        both = np.array(
            [m.to_numpy()[upper] for m in (section.tag_link.distances, analysis.observed)]
        )
        yield _drawing(
            section, "tags", drawing.tag_scatter, *both[:, np.isfinite(both).all(axis=0)]
        )


def space_figure(section: Section) -> Iterator[Drawing]:
    mapped = section.analysis.map
    if mapped and 3 in mapped.fits:
        labels = _short_names(mapped.fullest.stimuli)
        arrows = _arrows(section.acoustics.claimed_arrows) if section.acoustics else {}
        points, key = mapped.fullest.coordinates, f"space-{section.number}"
        yield _drawing(section, "map_3d", drawing.map_with_arrows, points, labels, arrows, key)


def comparison_figure(whole: Section, groups: Sequence[Section]) -> Iterator[Drawing]:
    if not whole.analysis.map:
        return
    common = whole.analysis.map.fits[2]
    aligned = {
        str(group.group): procrustes(group.analysis.map.fits[2].coordinates, common.coordinates)
        for group in groups
        if group.analysis.map and group.analysis.map.fits[2].stimuli == common.stimuli
    }
    if 2 <= len(aligned) <= len(PALETTE) and len(common.stimuli) <= _MOST_TAGGED_POINTS:
        labels = _short_names(common.stimuli)
        yield _drawing(whole, "groups", drawing.group_maps, common.coordinates, labels, aligned)


def _drawing(section: Section, name: str, draw: Callable[..., Any], *values: object) -> Drawing:
    analysis = section.analysis
    doubtful = name.startswith("map") and analysis.verdict != "structured"
    cautions = ["Simulated listeners"] * analysis.ratings.simulated + [
        "Not to be trusted"
    ] * doubtful
    path = str(section.folder / "figures" / name)
    return Drawing(path, partial(draw, *values), " · ".join(cautions), section.group)


def _labels(names: Sequence[str], tags: Mapping[str, Sequence[str]]) -> list[str]:
    if not tags or len(names) > _MOST_TAGGED_POINTS:
        return _short_names(names)
    labels = []
    for name in names:
        in_name = {name.casefold(), *name.casefold().split(", ")}
        others = [shortened(tag, 18) for tag in tags[name] if tag not in in_name]
        labels.append("\n".join(filter(None, [shortened(name, 24), ", ".join(others[:2])])))
    return labels


def _short_names(names: Sequence[str]) -> list[str]:
    """Names short enough for a map, without the start and end that long ones all share."""
    if max(map(len, names)) > 26:
        start = _shared_words(names)
        end = _shared_words([name[start:][::-1] for name in names])
        names = [name[start : len(name) - end] or name for name in names]
    starts = [name if len(name) <= 26 else f"{name[:25]}…" for name in names]
    return starts if len(set(starts)) == len(names) else [shortened(name, 26) for name in names]


def _shared_words(names: Sequence[str]) -> int:
    """The length of the whole words that all names begin with."""
    length = 0
    for position, letters in enumerate(zip(*names, strict=False), 1):
        if len(set(letters)) > 1:
            break
        length = length if letters[0].isalnum() else position
    return length


def _arrows(fitted: pd.DataFrame) -> dict[str, Floats]:
    arrows: dict[str, Floats] = {}
    for row in fitted.itertuples():
        direction = np.array([row.dim1, row.dim2, row.dim3])
        cosines = [abs(direction @ other) / np.linalg.norm(other) for other in arrows.values()]
        if len(arrows) < _MOST_ARROWS and max(cosines, default=0) < _SAME_DIRECTION:
            arrows[FEATURE_LABELS[row.feature]] = direction * row.r
    return arrows


def _like_with_like(matrix: pd.DataFrame) -> pd.DataFrame:
    """Order the stimuli by average linkage, in which a gap counts as far apart."""
    distances = squareform(matrix.fillna(2 * matrix.max(axis=None) + 1), checks=False)
    tree = hierarchy.linkage(distances, "average", optimal_ordering=len(matrix) <= 200)
    order = hierarchy.leaves_list(tree)
    return matrix.iloc[order, order]
