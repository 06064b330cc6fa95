"""Section 3.1: emotion words on a self-organising map (Table 2)."""

import math
from collections.abc import Sequence

import pandas as pd
from minisom import MiniSom

from analysis.tag_space.lsa import decompose
from analysis.tag_space.tf_idf import tf_idf
from analysis.tag_space.words import TaggedWords
from earmap_core.settings.space import SpaceSettings

_STEPS = 5000


def emotion_map(
    tagged: TaggedWords, words: Sequence[str], settings: SpaceSettings, seed: int
) -> pd.DataFrame:
    """Each word's tracks and its cell: `row` and `column`, from 1. Empty for under three words."""
    lsa = decompose(tf_idf(tagged, settings.weighting), settings.word_rank)
    # Directions, not lengths: the length of a word's vector says only how common it is.
    vectors = lsa.directions_of(lsa.weights[:, tagged.words.get_indexer(words)])
    is_placed = vectors.any(axis=1)
    vectors, placed = vectors[is_placed], pd.Index(words, dtype=object)[is_placed]
    if len(placed) < 3:
        return pd.DataFrame(columns=["word", "tracks", "row", "column"])
    side = min(settings.map_side, math.ceil(math.sqrt(len(placed))) + 1)
    som = MiniSom(
        side,
        side,
        lsa.rank,
        sigma=side / 3,
        decay_function="linear_decay_to_zero",
        random_seed=seed % 2**32,
    )
    som.random_weights_init(vectors)
    som.train(vectors, _STEPS, random_order=True)
    cells = pd.DataFrame(map(som.winner, vectors), columns=["row", "column"]) + 1
    return pd.DataFrame({"word": placed, "tracks": tagged.track_counts[placed].to_numpy(), **cells})
