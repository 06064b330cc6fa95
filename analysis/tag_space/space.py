"""From tags to vectors: words, tf-idf, LSA."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from analysis.tag_space.lsa import Decomposition, decompose, dimension_table
from analysis.tag_space.tf_idf import tf_idf
from analysis.tag_space.words import TaggedWords, tagged_words
from earmap_core.errors import EarmapError, name_some
from earmap_core.settings.space import MAX_RANK, SpaceSettings, Weighting
from earmap_core.study import AnyPath, StudyLike, open_study
from earmap_core.tags import TagCorpus, read_tags

Tags = TagCorpus | AnyPath
RankOrFull = int | Literal["full"]


@dataclass(frozen=True)
class TagSpace:
    """Tracks and words in one space. With `is_full`, queries use the tf-idf vectors themselves."""

    tagged: TaggedWords
    lsa: Decomposition
    settings: SpaceSettings
    weighting: Weighting
    is_full: bool = False

    @property
    def rank(self) -> RankOrFull:
        """The rank asked for, or the matrix's own if that is lower."""
        return "full" if self.is_full else self.lsa.rank

    @property
    def track_vectors(self) -> pd.DataFrame:
        """US: a row for each track_id, with columns dim1, dim2, ..."""
        return dimension_table(self.lsa.track_vectors, self.tagged.corpus.tracks["track_id"])

    @property
    def word_vectors(self) -> pd.DataFrame:
        """VS: a row for each word, with columns dim1, dim2, ..."""
        vectors = self.lsa.fold_in(self.lsa.weights)
        return dimension_table(vectors, self.tagged.words.rename("word"))


def build_tag_space(
    tags: Tags,
    *,
    weighting: Weighting | None = None,
    rank: RankOrFull | None = None,
    columns: Mapping[str, str] | None = None,
    study: StudyLike = None,
) -> TagSpace:
    """Build the space for `nearest_tracks`, `tracks_for_words` and `nearest_words`.

    Args:
        tags: A table of tags, or what `read_tags` returned.
        weighting: "counts", "plain" or "adjectives". Default: the study's `space.weighting`.
        rank: The number of dimensions, or "full" for no LSA. Default: the study's `space.rank`.
    """
    settings = open_study(study).settings.space
    weighting = settings.weighting if weighting is None else weighting
    rank = settings.rank if rank is None else rank
    if weighting not in get_args(Weighting):
        raise EarmapError(
            f"The weighting '{weighting}' is none of {name_some(get_args(Weighting))}."
        )
    if rank != "full" and not (isinstance(rank, int | np.integer) and 1 <= rank <= MAX_RANK):
        raise EarmapError(f"The rank is '{rank}', but should be from 1 to {MAX_RANK}, or 'full'.")
    tagged = read_words(tags, settings, columns)
    lsa = decompose(tf_idf(tagged, weighting), 0 if rank == "full" else rank)
    return TagSpace(tagged, lsa, settings, weighting, is_full=rank == "full")


def read_words(
    tags: Tags,
    settings: SpaceSettings,
    columns: Mapping[str, str] | None,
    keep: frozenset[str] = frozenset(),
) -> TaggedWords:
    """Read a corpus and split it into words, refusing one that gives no space."""
    corpus = tags if isinstance(tags, TagCorpus) else read_tags(tags, columns=columns)
    tagged = tagged_words(corpus, settings, keep=keep)
    if tagged.words.empty:
        raise EarmapError(
            f"{corpus.source} has no words: its tags, such as {name_some(corpus.tags, 3)}, are "
            "single characters or on the stop list. Check that 'tag' is the right column."
        )
    if len(corpus.tracks) < 2:
        raise EarmapError(f"{corpus.source} has one tagged track. A space needs at least two.")
    return tagged
