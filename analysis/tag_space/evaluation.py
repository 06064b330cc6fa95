"""Section 2 of the paper: three weightings, a range of ranks, retrieval by genre and artist."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import get_args

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.tag_space.lsa import decompose
from analysis.tag_space.retrieval import (
    LABELS,
    MEASURES,
    describe_labels,
    label_codes,
    retrieval_scores,
)
from analysis.tag_space.space import TagSpace
from analysis.tag_space.tf_idf import tf_idf
from analysis.tag_space.words import TaggedWords
from earmap_core.processes import usable_cores
from earmap_core.progress import track
from earmap_core.settings.space import SpaceSettings, Weighting

WEIGHTINGS: tuple[Weighting, ...] = get_args(Weighting)

_MOST_WORKERS = 8  # each holds its own rows of cosines


@dataclass(frozen=True)
class Evaluation:
    """How well the space keeps genres and artists together.

    Attributes:
        space: The space at the study's weighting and rank, ready for queries.
        retrieval: label, weighting, rank (a number or "full"), mean_ap, nn_accuracy and, for
            genre, nn_accuracy_other_artist. Empty if the tracks have no labels.
        labels: For genre and artist: the tracks and labels that took part, and `baseline`, the
            mean AP of vectors that tell no two tracks apart.
    """

    space: TagSpace
    retrieval: pd.DataFrame
    labels: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def best(self) -> pd.DataFrame:
        """For each label, the row of `retrieval` with the highest mean AP."""
        scores = self.retrieval["mean_ap"].round(6)
        return self.retrieval.loc[scores.groupby(self.retrieval["label"], sort=False).idxmax()]


def evaluate(tagged: TaggedWords, settings: SpaceSettings) -> Evaluation:
    labels = label_codes(tagged.corpus.tracks)
    described = describe_labels(labels)
    highest = max([settings.rank, *(settings.evaluated_ranks if len(described) else [])])
    notes, tables = _corpus_notes(tagged, described), []
    weightings = WEIGHTINGS if len(described) else (settings.weighting,)
    spaces = {
        weighting: decompose(tf_idf(tagged, weighting), highest)
        for weighting in track(weightings, "Building the space")
    }
    for weighting, lsa in spaces.items():
        with (
            threadpool_limits(1),
            ThreadPoolExecutor(min(usable_cores(), _MOST_WORKERS)) as workers,
        ):
            scores = retrieval_scores(lsa, labels, settings.evaluated_ranks, workers)
        tables.append(scores.assign(weighting=weighting))
    if short := [f"{lsa.rank} ({name})" for name, lsa in spaces.items() if lsa.rank < highest]:
        notes.append(f"The corpus has few dimensions: {', '.join(short)}. No rank goes higher.")
    retrieval = pd.concat(tables).sort_values("label", ascending=False, kind="stable")
    retrieval = retrieval[["label", "weighting", "rank", *MEASURES]].reset_index(drop=True)
    chosen = spaces[settings.weighting].cut_to(settings.rank)
    space = TagSpace(tagged, chosen, settings, settings.weighting)
    return Evaluation(space, retrieval, described, tuple(notes))


def _corpus_notes(tagged: TaggedWords, described: pd.DataFrame) -> list[str]:
    corpus = tagged.corpus
    notes = [
        f"Retrieval by {kind} is not measured: it needs a column '{kind}' in which at least two "
        f"{kind}s have two tracks each."
        for kind in LABELS
        if kind not in described.index
    ]
    if not corpus.has_counts and len(described) and not corpus.merged_count:
        notes.append("The tags have no counts, so the weightings 'counts' and 'plain' are equal.")
    if corpus.untagged_count:
        notes.append(f"Tracks with no tag are left out: {corpus.untagged_count:,}.")
    if wordless := int(((tagged.applied @ tagged.in_tags.sum(axis=1)) == 0).sum()):
        notes.append(
            f"Tracks with only stop words or signs for tags: {wordless:,}. They resemble no track."
        )
    return notes
