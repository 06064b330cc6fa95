"""The document-term matrix of equation 1, with the three ways to count a word."""

import numpy as np
from scipy import sparse

from analysis.tag_space.words import TaggedWords
from earmap_core.arrays import Floats
from earmap_core.lexicon import is_adjective
from earmap_core.settings.space import Weighting


def term_frequencies(tagged: TaggedWords, weighting: Weighting) -> sparse.csr_array:
    """Tracks by words: how often each word stands in each track's tags."""
    tags = tagged.counted if weighting == "counts" else tagged.applied
    frequencies = tags @ tagged.in_tags
    if weighting == "adjectives":
        return _scale_columns(frequencies, np.array(list(map(is_adjective, tagged.words)), float))
    return frequencies


def inverse_frequencies(tagged: TaggedWords) -> Floats:
    """log(N / df) for each word."""
    return np.asarray(np.log(len(tagged.corpus.tracks) / tagged.track_counts.to_numpy()))


def tf_idf(tagged: TaggedWords, weighting: Weighting) -> sparse.csr_array:
    return _scale_columns(term_frequencies(tagged, weighting), inverse_frequencies(tagged))


def _scale_columns(matrix: sparse.csr_array, factors: Floats) -> sparse.csr_array:
    scaled = matrix.copy()
    scaled.data *= factors[scaled.indices]
    scaled.eliminate_zeros()
    scaled.sort_indices()
    return scaled
