"""Tags as text: split into words, with a stop list and no stemming."""

import math
import runpy
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from earmap_core.limits import MAX_VOCABULARY, check_limit
from earmap_core.settings.space import SpaceSettings
from earmap_core.tags import TagCorpus, normalise_tag

NEGATIONS = frozenset({"no", "non", "not", "without"})


@dataclass(frozen=True)
class TaggedWords:
    """A corpus in words. A product of `applied` or `counted` with `in_tags` is tracks by words.

    Attributes:
        words: The vocabulary, sorted.
        in_tags: Tags by words: how often the word stands in the tag.
        applied: Tracks by tags: 1 where the track has the tag.
        counted: Tracks by tags: the tag's count plus the offset.
        track_counts: For each word, the number of tracks that have it.
    """

    corpus: TagCorpus
    words: pd.Index
    in_tags: sparse.csr_array
    applied: sparse.csr_array
    counted: sparse.csr_array
    track_counts: pd.Series


def tagged_words(
    corpus: TagCorpus, settings: SpaceSettings, *, keep: Iterable[str] = ()
) -> TaggedWords:
    """Split every tag into words. Those in `keep` stay even if they are on the stop list."""
    stopped = stop_words(settings).difference(keep)
    # Tags repeat their pieces, so each distinct piece is looked at once.
    pieces, pieces_in_tags = _tabulate([tag.split() for tag in corpus.tags])
    split = [[word for word in split_words(piece) if word not in stopped] for piece in pieces]
    words, words_in_pieces = _tabulate(split)
    check_limit(len(words), MAX_VOCABULARY, of="distinct words", source=corpus.source)
    in_tags = pieces_in_tags @ words_in_pieces
    uses, shape = corpus.uses, (len(corpus.tracks), len(corpus.tags))
    places = (uses["track"].to_numpy(np.int32), uses["tag"].to_numpy(np.int32))
    applied = sparse.csr_array((np.ones(len(uses)), places), shape=shape)
    offset = settings.count_offset if corpus.has_counts else 0
    counted = sparse.csr_array((uses["count"].to_numpy(float) + offset, places), shape=shape)
    track_counts = np.bincount((applied @ in_tags).indices, minlength=len(words))
    return TaggedWords(corpus, words, in_tags, applied, counted, pd.Series(track_counts, words))


def needed_tracks(tagged: TaggedWords, usual: int, settings: SpaceSettings) -> int:
    """The tracks that a word must be on to be trusted: `usual`, or fewer in a small corpus."""
    return min(usual, max(2, math.ceil(settings.min_share * len(tagged.corpus.tracks))))


def split_words(text: str) -> list[str]:
    """Runs of letters and digits. One character is a word only in a script such as Chinese."""
    runs = normalise_tag(text).translate(_SPACE_BETWEEN_WORDS).split()
    return [run for run in runs if len(run) > 1 or unicodedata.category(run) == "Lo"]


def stop_words(settings: SpaceSettings) -> frozenset[str]:
    own = frozenset(word for entry in settings.stop_words for word in split_words(entry))
    return own | _english_stop_words() if settings.english_stop_words else own


def _tabulate(lists: list[list[str]]) -> tuple[pd.Index, sparse.csr_array]:
    """The distinct items, sorted, and how often each list has each."""
    codes, items = pd.factorize(np.array(list(chain.from_iterable(lists)), object), sort=True)
    owners = np.repeat(np.arange(len(lists), dtype=np.int32), list(map(len, lists)))
    entries = (np.ones(len(codes)), (owners, codes.astype(np.int32)))
    return pd.Index(items, dtype=object), sparse.csr_array(entries, shape=(len(lists), len(items)))


class _SpaceBetweenWords(dict[int, str]):
    r"""A translation table. The pattern `\w` would break Hindi or Thai at every vowel sign."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        is_invisible = category == "Cf" or "\ufe00" <= character <= "\ufe0f"
        self[code] = "" if is_invisible else character if category[0] in "LMN" else " "
        return self[code]


_SPACE_BETWEEN_WORDS = _SpaceBetweenWords({ord("\N{ZERO WIDTH SPACE}"): " "})


@cache
def _english_stop_words() -> frozenset[str]:
    """scikit-learn's list. Its file is run alone, since the import takes longer than a query."""
    package = find_spec("sklearn")
    if package and package.origin:
        file = Path(package.origin).parent / "feature_extraction" / "_stop_words.py"
        if file.is_file():
            return frozenset(runpy.run_path(str(file))["ENGLISH_STOP_WORDS"])
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS)
