"""The retrieval experiment: each labelled track queries the other labelled tracks."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np
import pandas as pd

from analysis.tag_space.cosines import FARTHEST, TrackVectors, distances_from, track_vectors
from analysis.tag_space.lsa import Decomposition
from analysis.tag_space.precision import Marked, average_precision, mark, nearest_hits, rank_tracks
from earmap_core.arrays import Booleans, Floats, Integers
from earmap_core.progress import track
from earmap_core.tags import normalise_tag

LABELS = ("genre", "artist")
MEASURES = ("mean_ap", "nn_accuracy", "nn_accuracy_other_artist")

# For each kind of label, a number for each track's label, or -1 if it has none.
Labels = Mapping[str, Integers]


def label_codes(tracks: pd.DataFrame) -> Labels:
    """Labels are compared without regard to case."""
    names = {kind: tracks[kind].map(normalise_tag) for kind in LABELS}
    return {kind: pd.factorize(names[kind].mask(names[kind] == ""))[0] for kind in LABELS}


def takes_part(codes: Integers) -> Booleans:
    """As in the paper's set, a track takes part if another track has its label."""
    return np.asarray((codes >= 0) & (np.bincount(codes + 1)[codes + 1] >= 2))


def describe_labels(labels: Labels) -> pd.DataFrame:
    """A row for each kind of label that can be evaluated: two labels must have two tracks each.

    `baseline` is the mean AP of vectors that tell no two tracks apart.
    """
    rows = []
    for kind, codes in labels.items():
        sizes = np.unique(codes[takes_part(codes)], return_counts=True)[1]
        if len(sizes) >= 2:
            rows.append((kind, sizes.sum(), len(sizes), np.mean(sizes - 1) / (sizes.sum() - 1)))
    return pd.DataFrame(rows, columns=["label", "tracks", "labels", "baseline"]).set_index("label")


def retrieval_scores(
    space: Decomposition, labels: Labels, ranks: Sequence[int], workers: Executor
) -> pd.DataFrame:
    """The `MEASURES` for each kind of label, at each rank that the space has and at "full"."""
    ranks = sorted({rank for rank in ranks if rank <= space.rank})
    rows = []
    for kinds, tracks in _rounds(labels):
        codes = {kind: labels[kind][tracks] for kind in LABELS}
        scores = _score_queries(track_vectors(space, tracks, ranks), codes, kinds, workers)
        for kind, at_ranks in zip(kinds, scores, strict=True):
            for rank, measures in zip([*ranks, "full"], at_ranks, strict=True):
                rows.append((kind, rank, *_means(measures, codes[kind])))
    return pd.DataFrame(rows, columns=["label", "rank", *MEASURES])


def _rounds(labels: Labels) -> list[tuple[list[str], Integers]]:
    """Kinds of label that cover nearly the same tracks share their rankings, the main work."""
    covers = {kind: takes_part(labels[kind]) for kind in describe_labels(labels).index}
    union = np.flatnonzero(np.any(list(covers.values()), axis=0))
    if covers and all(cover.sum() >= 0.95 * len(union) for cover in covers.values()):
        return [(list(covers), union)]
    return [([kind], np.flatnonzero(cover)) for kind, cover in covers.items()]


def _score_queries(
    vectors: TrackVectors, codes: Labels, kinds: Sequence[str], workers: Executor
) -> Floats:
    """Shape (kinds, ranks, measures, tracks)."""
    count = vectors.full.shape[0]
    # Enough rows for the matrix products to be quick, few enough to stay in the cache.
    size = int(np.clip(400_000 // count, 48, 256))
    blocks = np.split(np.arange(count), range(size, count, size))
    scores = workers.map(partial(_score_block, vectors, codes, kinds), blocks)
    shown = track(scores, f"Retrieving by {' and '.join(kinds)}", len(blocks))
    return np.concatenate(list(shown), axis=-1)


def _score_block(
    vectors: TrackVectors, codes: Labels, kinds: Sequence[str], queries: Integers
) -> Floats:
    same = {kind: (each[queries, None] == each) & (each >= 0) for kind, each in codes.items()}
    itself = queries[:, None] == np.arange(len(codes["genre"]))
    skipped = {kind: itself | ~takes_part(codes[kind]) for kind in kinds}
    tasks = {kind: _task(same[kind], skipped[kind]) for kind in kinds}
    across_artists = None
    if "genre" in kinds and codes["artist"].max() >= 0:
        across_artists = _task(same["genre"], skipped["genre"] | same["artist"])
    scores = np.full((len(kinds), len(vectors.bands) + 1, len(MEASURES), len(queries)), np.nan)
    for position, distances in enumerate(distances_from(vectors, queries)):
        rankings = rank_tracks(distances, FARTHEST)
        for kind, measures in zip(kinds, scores[:, position], strict=True):
            measures[0] = average_precision(rankings, *tasks[kind])
            measures[1] = nearest_hits(rankings, *tasks[kind])
            if kind == "genre" and across_artists:
                measures[2] = nearest_hits(rankings, *across_artists)
    return scores


def _task(same_label: Booleans, skipped: Booleans) -> tuple[Marked, Marked]:
    return mark(same_label & ~skipped), mark(skipped)


def _means(measures: Floats, codes: Integers) -> tuple[float, ...]:
    """AP is averaged within a label and then over labels; the rates over queries."""
    precision, *rates = map(pd.Series, measures)
    return precision.groupby(codes).mean().mean(), *(rate.mean() for rate in rates)
