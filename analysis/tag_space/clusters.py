"""Where clusters of tags lie in the semantic space, to set against what listeners hear."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from analysis.tag_space.lsa import decompose, inverse_lengths
from analysis.tag_space.tf_idf import tf_idf
from analysis.tag_space.words import tagged_words
from earmap_core.errors import EarmapError, name_some
from earmap_core.settings.space import SpaceSettings
from earmap_core.tags import TagCorpus, normalise_tag


def cluster_distances(
    corpus: TagCorpus,
    clusters: Mapping[str, Sequence[str]],
    settings: SpaceSettings | None = None,
) -> pd.DataFrame:
    """Cosine distances (0 to 2) between clusters, as a square frame labelled by their names.

    Each tag is placed whole, as a word is, by the tracks that carry it: split into words,
    "no vocals" would be "vocals". A cluster is the mean direction of its tags. Its distances
    are NaN if the space holds nothing of it.
    """
    settings = settings or SpaceSettings()
    tagged = tagged_words(corpus, settings)
    space = decompose(tf_idf(tagged, settings.weighting), settings.word_rank)
    uses = (tagged.counted if settings.weighting == "counts" else tagged.applied).tocsc()
    known = pd.Index(corpus.tags)
    centres = np.zeros((len(clusters), space.rank))
    for centre, tags in zip(centres, clusters.values(), strict=True):
        positions = known.get_indexer([normalise_tag(tag) for tag in tags])
        if unknown := [tag for tag, place in zip(tags, positions, strict=True) if place < 0]:
            raise EarmapError(f"{corpus.source} has no tag {name_some(unknown)}.")
        centre += space.directions_of(uses[:, positions]).sum(axis=0)
    scales = inverse_lengths(centres, np.ones(len(centres)))
    directions = centres * scales[:, None]
    distances = np.clip(1 - directions @ directions.T, 0, 2)
    distances[np.outer(scales, scales) == 0] = np.nan
    np.fill_diagonal(distances, 0)
    return pd.DataFrame(distances, pd.Index(list(clusters), name="cluster"), list(clusters))
