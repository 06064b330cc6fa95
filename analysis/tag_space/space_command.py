"""`earmap tags space`: evaluate the space, and write its tables, its figure and space.html."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from analysis.plotting import inline_svg, save_figure
from analysis.tag_space.evaluation import Evaluation, evaluate
from analysis.tag_space.figures import retrieval_figure
from analysis.tag_space.lsa import row_lengths
from analysis.tag_space.space import Tags, TagSpace, read_words
from earmap_core.errors import EarmapError
from earmap_core.files import replacing_in
from earmap_core.pages import write_page
from earmap_core.study import StudyLike, open_study
from earmap_core.tables import write_table

_FIGURE_FILES = ["retrieval.svg", "retrieval.pdf", "retrieval.png"]
_SHOWN_DIMENSIONS, _SHOWN_WORDS = 10, 6


@dataclass(frozen=True)
class SpaceReport(Evaluation):
    """An `Evaluation` and the `files` that hold it, the page first."""

    files: tuple[Path, ...]


def evaluate_tag_space(
    tags: Tags, *, columns: Mapping[str, str] | None = None, study: StudyLike = None
) -> SpaceReport:
    """Measure retrieval by genre and artist for every weighting and rank, into the study's tags/.

    `tags` is a table of tags, or what `read_tags` returned. Without labels the space is still
    built and described.
    """
    opened = open_study(study)
    tagged = read_words(tags, opened.settings.space, columns)
    if (tagged.track_counts == len(tagged.corpus.tracks)).all():
        raise EarmapError(f"All tracks of {tagged.corpus.source} have the same words.")
    result = evaluate(tagged, opened.settings.space)
    vectors = result.space.track_vectors.round(4).reset_index()
    figure = None if result.retrieval.empty else retrieval_figure(result.retrieval, result.labels)
    with replacing_in(opened.tags_folder, stale=_FIGURE_FILES) as folder:
        write_table(result.retrieval.round(6), folder / "retrieval.csv")
        write_table(vectors, folder / "track_vectors.csv")
        if figure:
            save_figure(figure, folder / "retrieval")
        write_page(
            folder / "space.html",
            "analysis",
            "space.html",
            title=opened.settings.title,
            result=result,
            tagged=tagged,
            figure=figure and inline_svg(figure),
            dimensions=_describe_dimensions(result.space),
        )
    names = ["space.html", "retrieval.csv", "track_vectors.csv", *(_FIGURE_FILES if figure else [])]
    return SpaceReport(**vars(result), files=tuple(opened.tags_folder / name for name in names))


def _describe_dimensions(space: TagSpace) -> list[dict[str, object]]:
    """The first dimensions: each one's share of the sum of squares, and the words at its ends."""
    lsa = space.lsa.cut_to(_SHOWN_DIMENSIONS)
    total = np.sum(row_lengths(lsa.weights) ** 2)

    def leading(loadings: np.ndarray, reach: float) -> list[str]:
        order = np.argsort(-loadings, kind="stable")[:_SHOWN_WORDS]
        return list(space.tagged.words[order[loadings[order] > 0.05 * reach]])

    return [
        {
            "share": value**2 / total,
            "high": leading(loadings, np.abs(loadings).max()),
            "low": leading(-loadings, np.abs(loadings).max()),
        }
        for value, loadings in zip(lsa.singular_values, lsa.fold_in(lsa.weights).T, strict=True)
    ]
