"""Section 2 of Ferrer & Eerola (2010), step by step."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from earmap_core.arrays import Booleans, Floats, Integers
from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_CLUSTERED_TAGS, check_limit
from earmap_core.progress import track
from earmap_core.settings.tags import TagSettings
from earmap_core.tags import TagCorpus
from stimuli_builder.clustering.filters import FilterStep, filter_tags
from stimuli_builder.clustering.lexical_layers import artist_key, propose_category
from stimuli_builder.clustering.ranking import cluster_profile, rank_songs, rank_weights
from stimuli_builder.clustering.semantic_structure import (
    cluster_name,
    most_central_first,
    ochiai_distances,
    prune,
    ward_tree,
)

MAX_FILTERED_TAGS = 100_000


@dataclass(frozen=True)
class Vocabulary:
    """The tags that passed the filters, most used first."""

    table: pd.DataFrame  # tag, category, proposed, tracks
    weights: sparse.csc_array  # [tracks, tags]
    steps: list[FilterStep]


@dataclass(frozen=True)
class Structure:
    """The tags of the kept categories, most used first, and their clusters."""

    tags: list[str]
    distances: Floats
    tree: Floats
    labels: Integers  # From 1, in the order of the two tables; 0 is no cluster.
    clusters: pd.DataFrame  # tag, cluster, tracks, profile
    ranking: pd.DataFrame  # cluster, rank, track (a position in the corpus), score


class TooFewTagsError(EarmapError):
    """The user may mend this by editing the categories."""


def find_vocabulary(
    corpus: TagCorpus, edits: Mapping[str, str], settings: TagSettings
) -> Vocabulary:
    """Filter the tags and give each a category: the user's own, else our proposal."""
    passed, steps = filter_tags(corpus, settings)
    check_limit(len(passed), MAX_FILTERED_TAGS, of="tags after filtering", source=corpus.source)
    tags = [corpus.tags[position] for position in passed]
    weights = rank_weights(corpus)[:, passed]
    artists = corpus.tracks["artist"].to_numpy(object)
    known = set(map(artist_key, artists))
    carriers = np.split(weights.indices, weights.indptr[1:-1])
    proposed = [
        propose_category(tag, list(artists[carriers[column]]), known)
        for column, tag in enumerate(track(tags, "Categorising tags"))
    ]
    categories = list(map(edits.get, tags, proposed))
    table = pd.DataFrame({"tag": tags, "category": categories, "proposed": proposed}, dtype=object)
    return Vocabulary(table.assign(tracks=np.diff(weights.indptr)), weights, steps)


def find_structure(
    vocabulary: Vocabulary, eligible: Booleans, songs: int, settings: TagSettings
) -> Structure:
    """Cluster the tags of the kept categories, and rank so many eligible songs for each cluster."""
    kept = np.flatnonzero(vocabulary.table["category"].isin(settings.categories))
    _check_enough(len(kept), vocabulary, settings)
    table, weights = vocabulary.table.iloc[kept], vocabulary.weights[:, kept]
    distances = ochiai_distances(weights)
    tree = ward_tree(distances)
    labels = prune(tree, distances, settings)
    if not labels.any():
        raise TooFewTagsError(
            f"The tree cut finds no distinct cluster of {settings.min_cluster_size} or more among "
            f"{len(kept)} tags. Ask for a number of clusters with --clusters N."
        )
    clusters, rankings = [], []
    for label in range(1, labels.max() + 1):
        members = most_central_first(np.flatnonzero(labels == label), distances)
        rows, its_weights = table.iloc[members], weights[:, members]
        profile = cluster_profile(its_weights)
        name = cluster_name(list(rows["tag"]), profile, taken=set(table["tag"]))
        clusters.append(rows.assign(cluster=name, profile=profile))
        best, scores = (
            part[:songs] for part in rank_songs(its_weights, eligible, settings.ranking)
        )
        ranks = np.arange(len(best)) + 1
        rankings.append(
            pd.DataFrame({"cluster": name, "rank": ranks, "track": best, "score": scores})
        )
    return Structure(
        list(table["tag"]),
        distances,
        tree,
        labels,
        pd.concat(clusters, ignore_index=True)[["tag", "cluster", "tracks", "profile"]],
        pd.concat(rankings, ignore_index=True),
    )


def _check_enough(count: int, vocabulary: Vocabulary, settings: TagSettings) -> None:
    check_limit(count, MAX_CLUSTERED_TAGS, of="tags to cluster", source="The corpus")
    needed = max(settings.clusters or settings.min_cluster_size, 2)
    if count < needed:
        removed = ", ".join(f"{step.removed:,} {step.rule}" for step in vocabulary.steps)
        raise TooFewTagsError(
            f"Only {count} tags are left to cluster, and {needed} are needed. Removed: {removed}, "
            f"{len(vocabulary.table) - count:,} in categories that are not kept. "
            "The filters and the kept categories are under [tags] in study.toml."
        )
