"""Questions to the space: tracks near a track, tracks for some words, words near a word."""

import difflib
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.tag_space.lsa import inverse_lengths, row_lengths
from analysis.tag_space.space import TagSpace
from analysis.tag_space.tf_idf import inverse_frequencies
from analysis.tag_space.words import NEGATIONS, TaggedWords, needed_tracks, split_words, stop_words
from earmap_core.arrays import Floats, Integers
from earmap_core.errors import EarmapError, name_some
from earmap_core.tags import normalise_tag
from earmap_core.text import composed

_DETAILS = ["track_id", "artist", "title", "genre"]


def nearest_tracks(space: TagSpace, track: str, *, top: int | None = 10) -> pd.DataFrame:
    """The tracks most like one, which is named by its id, its title or "artist - title".

    Returns track_id, artist, title, genre and similarity (a cosine), best first. Tracks with no
    positive similarity are never listed; `top=None` lists all the others.
    """
    position = _find_track(space.tagged, track)
    row, vector = space.lsa.weights[[position]], space.lsa.track_vectors[position]
    if row.nnz == 0:
        raise EarmapError(f"The track '{track}' has no word that tells it from other tracks.")
    if not (space.is_full or inverse_lengths(vector[None], row_lengths(row))[0]):
        raise _outside(space, f"The track '{track}'")
    cosines = _track_cosines(space, row, vector)
    found = space.tagged.corpus.tracks[_DETAILS].assign(similarity=cosines).drop(position)
    return _best(found[found["similarity"] > 0], ["similarity"], top)


def tracks_for_words(space: TagSpace, words: str, *, top: int | None = 10) -> pd.DataFrame:
    """The tracks that some words, such as "aggressive guitar", describe best.

    Returns the columns of `nearest_tracks` and `matches`, the number of the words that the
    track is tagged with. More matches come first, then greater similarity.
    """
    positions = find_words(space, words)
    weights = np.zeros((1, len(space.tagged.words)))
    weights[0, positions] = inverse_frequencies(space.tagged)[positions]
    vector = space.lsa.directions_of(space.lsa.weights[:, positions]).sum(axis=0)
    cosines = _track_cosines(space, sparse.csr_array(weights), vector)
    tracks = space.tagged.corpus.tracks[_DETAILS]
    found = tracks.assign(similarity=cosines, matches=_matches(space.tagged, positions))
    # A track that has the words only in a tag such as "no guitar" is the opposite of an answer.
    is_denied = (found["matches"] == 0) & (space.lsa.weights[:, positions].sum(axis=1) > 0)
    is_answer = (found["matches"] > 0) | ((found["similarity"] > 0) & ~is_denied)
    return _best(found[is_answer], ["matches", "similarity"], top)


def nearest_words(space: TagSpace, word: str, *, top: int | None = 10) -> pd.DataFrame:
    """The words used most like one: word, similarity (a cosine) and tracks, best first."""
    position, *others = find_words(space, word)
    if others:
        raise EarmapError(f"'{word}' is more than one word. Ask for each by itself.")
    counts = space.tagged.track_counts.to_numpy()
    is_offered = counts >= needed_tracks(
        space.tagged, space.settings.neighbour_min_tracks, space.settings
    )
    is_offered[position] = False
    columns = space.lsa.weights[:, np.append(position, np.flatnonzero(is_offered))]
    if space.is_full:
        lengths = row_lengths(columns.T)
        products = (columns.T @ columns[:, [0]]).toarray()[:, 0]
        cosines = products / np.where(lengths > 0, lengths * lengths[0], 1)
    else:
        directions = space.lsa.directions_of(columns)
        cosines = directions @ directions[0]
    if cosines[0] == 0:
        raise _outside(space, f"'{word}'")
    found = pd.DataFrame(
        {
            "word": space.tagged.words[is_offered],
            "similarity": _rounded(cosines[1:]),
            "tracks": counts[is_offered],
        }
    )
    return _best(found[found["similarity"] > 0], ["similarity"], top)


def _track_cosines(space: TagSpace, row: sparse.csr_array, vector: Floats) -> Floats:
    """Of every track with a query, given both as a row of word weights and as a reduced vector."""
    lsa, full_lengths = space.lsa, row_lengths(space.lsa.weights)
    if space.is_full:
        lengths = np.where(full_lengths > 0, full_lengths, 1) * row_lengths(row)
        return _rounded((lsa.weights @ row.T).toarray()[:, 0] / lengths)
    scales = inverse_lengths(lsa.track_vectors, full_lengths) / (np.linalg.norm(vector) or 1)
    return _rounded(lsa.track_vectors @ vector * scales)


def _matches(tagged: TaggedWords, positions: Integers) -> Integers:
    in_tags = tagged.in_tags[:, positions].toarray()
    for tag in np.flatnonzero(in_tags.any(axis=1)):
        words = split_words(tagged.corpus.tags[tag])
        denied = [word for before, word in pairwise(words) if before in NEGATIONS]
        in_tags[tag, tagged.words[positions].isin(denied)] = 0
    return np.asarray(np.count_nonzero(tagged.applied @ in_tags, axis=1))


def _find_track(tagged: TaggedWords, name: str) -> int:
    tracks = tagged.corpus.tracks
    positions = np.flatnonzero(tracks["track_id"] == composed(str(name).strip()))
    if not len(positions):
        names = [tracks["track_id"], tracks["title"], tracks["artist"] + " - " + tracks["title"]]
        wanted = normalise_tag(str(name))
        positions = np.flatnonzero(np.any([each.map(normalise_tag) == wanted for each in names], 0))
    if len(positions) == 1:
        return int(positions[0])
    if len(positions):
        ids = name_some(tracks["track_id"].iloc[positions])
        raise EarmapError(f"'{name}' could be any of the tracks {ids}. Give one of these ids.")
    raise EarmapError(
        f"{tagged.corpus.source} has no tagged track '{name}'. Give an id, such as "
        f"'{tracks['track_id'].iloc[0]}', a whole title, or 'artist - title'."
    )


def find_words(space: TagSpace, text: str) -> Integers:
    """The places in the vocabulary of a query's words, each of which must have some weight."""
    tagged, stopped = space.tagged, stop_words(space.settings)
    split = split_words(text)
    if NEGATIONS.intersection(split):
        raise EarmapError(
            f"'{text}' has a negation. The space holds single words, so this would find the "
            "opposite of what you mean. Use words for what you do want, such as 'instrumental'."
        )
    words = list(dict.fromkeys(word for word in split if word not in stopped))
    if not words:
        raise EarmapError(f"'{text}' has only single characters and words on the stop list.")
    positions: Integers = tagged.words.get_indexer(words)
    for word, position in zip(words, positions, strict=True):
        if position < 0:
            close = difflib.get_close_matches(word, tagged.words.tolist(), cutoff=0.75)
            hint = f" Did you mean {name_some(close)}?" if close else ""
            raise EarmapError(f"No tag in {tagged.corpus.source} has the word '{word}'.{hint}")
        if not np.any(space.lsa.weights.indices == position):
            on_all = tagged.track_counts[word] == len(tagged.corpus.tracks)
            why = "is on every track" if on_all else "is not taken for an adjective"
            raise EarmapError(f"'{word}' {why}, so it has no weight. Leave it out.")
    return positions


def _outside(space: TagSpace, name: str) -> EarmapError:
    return EarmapError(
        f"{name} has too little in common with the rest to be placed at rank {space.rank}. "
        "Try --rank full."
    )


def _rounded(cosines: Floats) -> Floats:
    """So that rounding errors neither pass for similarity nor break ties."""
    return np.round(cosines, 6) + 0.0


def _best(found: pd.DataFrame, keys: list[str], top: int | None) -> pd.DataFrame:
    if top is not None and top < 1:
        raise EarmapError(f"top is {top}, but should be 1 or more.")
    by_name = found.sort_values(found.columns[0])
    return by_name.sort_values(keys, ascending=False, kind="stable")[:top].reset_index(drop=True)
