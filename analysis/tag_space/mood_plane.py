"""Sections 3.2 and 3.3: tracks and mood words in one plane, and each word's AP (Table 3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from analysis.tag_space.correspondence import correspondence_analysis
from analysis.tag_space.precision import average_precision, mark, rank_tracks
from analysis.tag_space.tf_idf import term_frequencies
from analysis.tag_space.words import TaggedWords
from earmap_core.arrays import Booleans, Floats, Integers
from earmap_core.errors import EarmapError, name_some
from earmap_core.settings.space import MoodWeighting

_AXES = ["dim1", "dim2"]


@dataclass(frozen=True)
class MoodPlane:
    """The first two dimensions of the correspondence analysis, in principal coordinates.

    Attributes:
        words: word, tracks, dim1, dim2, nearest_tracks (those nearer to it than to any other
            word), nearest_tagged (those of them that have it) and ap (NaN if that is none).
        tracks: track_id, artist, title, dim1, dim2, nearest_word and moods (its mood words,
            strongest first), for the tracks that have one. Indexed by place in the corpus.
        inertia_shares: The part of the table's inertia that each of the two dimensions shows.
    """

    words: pd.DataFrame
    tracks: pd.DataFrame
    inertia_shares: tuple[float, float]
    weighting: MoodWeighting
    notes: tuple[str, ...]


def mood_plane(tagged: TaggedWords, moods: Sequence[str], weighting: MoodWeighting) -> MoodPlane:
    """`moods` are two or more words of the corpus."""
    table, weighting, notes = _mood_table(tagged, moods, weighting)
    table, link_notes = _linked_part(table)
    result = correspondence_analysis(table)
    if not len(result.singular_values):
        raise EarmapError(
            f"The tracks of {tagged.corpus.source} do not differ in {name_some(table.columns)}, "
            "so there is no plane to draw. Choose other words with --moods."
        )
    # Rounding makes tracks with the same mood words coincide exactly.
    tracks, words = (
        side.reindex(columns=_AXES, fill_value=0.0).round(9) + 0.0
        for side in (result.rows, result.columns)
    )
    amounts = table.loc[tracks.index].to_numpy()
    has_word = amounts > 0
    nearest, scores = _score_words(tracks.to_numpy(), words.to_numpy(), has_word)
    words = words.rename_axis("word").reset_index().join(scores)
    words.insert(1, "tracks", has_word.sum(axis=0))
    names = words["word"].to_numpy(object)
    strongest_first = [np.argsort(-row, kind="stable")[: np.count_nonzero(row)] for row in amounts]
    tracks["nearest_word"] = names[nearest]
    tracks["moods"] = [" ".join(names[order]) for order in strongest_first]
    details = tagged.corpus.tracks[["track_id", "artist", "title"]]
    first, second, *_ = [*map(float, result.inertia_shares), 0.0]
    return MoodPlane(
        words, details.join(tracks, how="inner"), (first, second), weighting, (*notes, *link_notes)
    )


def _mood_table(
    tagged: TaggedWords, moods: Sequence[str], weighting: MoodWeighting
) -> tuple[pd.DataFrame, MoodWeighting, list[str]]:
    def frequencies(counted: bool) -> Floats:
        matrix = term_frequencies(tagged, "counts" if counted else "plain")
        return np.asarray(matrix[:, tagged.words.get_indexer(moods)].toarray())

    table, notes = frequencies(counted=weighting == "counts"), []
    if weighting == "auto":
        has_word = table[table.any(axis=1)] > 0
        are_votes = tagged.corpus.has_counts or tagged.corpus.merged_count > 0
        weighting = "counts" if are_votes and has_word.mean() > 2 / 3 else "presence"
        if weighting == "counts":
            table = frequencies(counted=True)
            notes.append("Most tracks have most of the mood words, so their counts place them.")
    values = (table > 0).astype(float) if weighting == "presence" else table
    return pd.DataFrame(values, columns=list(moods)), weighting, notes


def _linked_part(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Words that share no track with the rest would each take an axis and flatten all others."""
    values = table.to_numpy()
    count, groups = connected_components(values.T @ values > 0)
    if count == 1:
        return table, []
    is_kept = groups == np.bincount(groups).argmax()
    if is_kept.sum() < 3:
        return table, [
            "Few tracks or none have more than one mood word, so the plane only sorts tracks: "
            "the distances between words mean nothing."
        ]
    apart = name_some(table.columns[~is_kept], 15)
    return table.loc[:, is_kept], [f"Left out, as they share no track with the others: {apart}."]


def _score_words(
    tracks: Floats, words: Floats, has_word: Booleans
) -> tuple[Integers, pd.DataFrame]:
    """Each track's nearest word; and each word's AP over its tracks, ranked by their distance."""
    distances = np.hypot(*(words.T[:, :, None] - tracks.T[:, None, :])).round(7)
    nearest = distances.argmin(axis=0)
    is_nearest = np.arange(len(words))[:, None] == nearest
    is_relevant = is_nearest & has_word.T
    steps = np.round(distances * 1e7).astype(np.int64)
    rankings = rank_tracks(steps, int(steps.max()))
    return nearest, pd.DataFrame(
        {
            "nearest_tracks": is_nearest.sum(axis=1),
            "nearest_tagged": is_relevant.sum(axis=1),
            "ap": average_precision(rankings, mark(is_relevant), mark(~is_nearest)),
        }
    )
