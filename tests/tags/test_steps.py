"""The paper's equations, against values worked out from their definitions."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csc_array

from earmap_core.settings.tags import TagSettings
from earmap_core.tags import read_tags
from stimuli_builder.clustering.filters import filter_tags
from stimuli_builder.clustering.ranking import rank_songs, rank_weights
from stimuli_builder.clustering.semantic_structure import (
    cluster_name,
    most_central_first,
    ochiai_distances,
    prune,
    ward_tree,
)

TRACKS_OF = {"once": 1, "rare": 2, "hip-hop-ish one": 9, "very long tag": 9, "common": 10}


def filtered(tmp_path, popularity=None, **settings):
    rows = [(track, tag) for tag, count in TRACKS_OF.items() for track in range(count)]
    table = pd.DataFrame(rows, columns=["track_id", "tag"])
    if popularity:
        table["popularity"] = table["tag"].map(popularity)
    table.to_csv(tmp_path / "tags.csv", index=False)
    corpus = read_tags(tmp_path / "tags.csv")
    passed, steps = filter_tags(corpus, TagSettings(**settings))
    return [corpus.tags[tag] for tag in passed], [step.removed for step in steps]


def test_the_three_filters_in_order(tmp_path):
    assert filtered(tmp_path, popularity_spares=0) == (["common", "hip-hop-ish one"], [1, 1, 1])


def test_a_small_vocabulary_is_spared(tmp_path):
    assert filtered(tmp_path) == (["common", "hip-hop-ish one", "rare"], [1, 0, 1])


def test_a_popularity_column_is_used_and_its_mean_leaves_out_tags_used_once(tmp_path):
    popularity = dict(zip(TRACKS_OF, [10**6, 100, 3, 2, 1], strict=True))
    assert filtered(tmp_path, popularity, popularity_spares=0) == (["rare"], [1, 3, 0])
    assert filtered(tmp_path, popularity, popularity_spares=2)[0] == ["hip-hop-ish one", "rare"]


def test_ochiai_where_integers_would_overflow():
    a, b, c, d = 60_000, 70_000, 80_000, 90_000
    present = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [a, b, c, d], axis=0).astype(np.int32)
    similarity = a * d / ((a + b) * (a + c) * (d + b) * (d + c)) ** 0.5
    assert ochiai_distances(csc_array(present))[0, 1] == pytest.approx((1 - similarity) ** 0.5)


def test_a_tag_on_every_track():
    distances = ochiai_distances(csc_array([[1, 1, 1], [1, 1, 0], [1, 1, 1]]))
    assert distances.tolist() == [[0, 0, 1], [0, 0, 1], [1, 1, 0]]


@given(arrays(bool, (7, 6)))
def test_the_distance_is_euclidean(present):
    squared = ochiai_distances(csc_array(present.astype(float))) ** 2
    centring = np.eye(6) - 1 / 6
    assert np.array_equal(squared, squared.T)
    assert np.linalg.eigvalsh(-centring @ squared @ centring).min() > -1e-9


@pytest.mark.parametrize("count", [2, 5, 8])
def test_an_asked_number_of_clusters_is_met_even_where_heights_tie(count):
    distances = 1 - np.eye(8)
    labels = prune(ward_tree(distances), distances, TagSettings(clusters=count))
    assert set(labels) == set(range(1, count + 1))


def test_central_tags_are_nearest_to_the_centroid():
    places = np.array([0.0, 1, 2, 4, 20])
    assert most_central_first(np.arange(5), abs(places - places[:, None])).tolist() == [
        3,
        2,
        1,
        0,
        4,
    ]


def test_names():
    profile = np.array([1.0, 9, 2, 3])
    assert cluster_name(["female vocal", "female vocals", "diva", "woman"], profile, []) == (
        "female vocal, woman"
    )
    assert cluster_name(["soft", "calm"], profile[:2], taken=["soft, calm"]) == "soft"


def test_a_weight_is_list_length_over_rank(tmp_path):
    (tmp_path / "tags.csv").write_text("track_id,tag,count\n1,a,1\n1,b,5\n1,c,1\n2,c,0\n")
    weights = rank_weights(read_tags(tmp_path / "tags.csv"))
    assert weights.toarray().tolist() == [[1.5, 3, 1], [0, 0, 1]]


def test_the_two_rankings():
    weights = csc_array([[0.0, 0], [8, 0], [0, 4], [0, 0], [4, 1]])  # The profile is (2.4, 1).
    everyone = np.ones(5, dtype=bool)
    songs, scores = rank_songs(weights, everyone, "projection")
    assert (songs.tolist(), scores.tolist()) == ([1, 4, 2], pytest.approx([19.2, 10.6, 4]))
    songs, scores = rank_songs(weights, everyone, "printed")
    assert songs.tolist() == [4, 0, 3, 2, 1]
    assert scores[:2] == pytest.approx([1.6, 2.6])
    assert rank_songs(weights, np.arange(5) != 1, "projection")[0].tolist() == [4, 2]


@given(arrays(int, (8, 3), elements=st.integers(0, 9)), st.integers(0, 2))
def test_a_song_with_greater_weights_stands_higher(weights, tag):
    weights[0, 0] += 1
    weights[1] = weights[0] + np.eye(3, dtype=int)[tag]
    songs = list(rank_songs(csc_array(weights * 1.0), np.ones(8, dtype=bool), "projection")[0])
    assert songs.index(1) < songs.index(0)
