import numpy as np
import pytest
from scipy import sparse

from analysis.tag_space import cluster_distances
from analysis.tag_space.lsa import decompose, inverse_lengths, row_lengths
from analysis.tag_space.space import build_tag_space
from analysis.tag_space.tf_idf import tf_idf
from analysis.tag_space.words import split_words, stop_words, tagged_words
from earmap_core.errors import EarmapError
from earmap_core.settings.space import SpaceSettings
from earmap_core.tags import read_tags
from tests.space.corpora import random_tags, write_tags


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ("Female Vocals", ["female", "vocals"]),
        ("trip-hop/80's r&b", ["trip", "hop", "80"]),
        ("Sen\u0303al", ["señal"]),
        ("ГРУСТНАЯ музыка", ["грустная", "музыка"]),
        ("हिन्दी संगीत", ["हिन्दी", "संगीत"]),
        ("愛、悲しい", ["愛", "悲しい"]),
        ("❤️love❤️ <3", ["love"]),
    ],
)
def test_tags_split_into_words_in_any_script(tag, words):
    assert split_words(tag) == words


def test_the_stop_list_is_scikit_learns_and_can_be_replaced():
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    assert stop_words(SpaceSettings()) == ENGLISH_STOP_WORDS
    assert stop_words(SpaceSettings(english_stop_words=False, stop_words=["Und"])) == {"und"}


@pytest.mark.parametrize(
    ("weighting", "frequencies"),
    [
        ("counts", [[10, 11, 0], [0, 0, 5], [0, 3, 0]]),
        ("plain", [[1, 2, 0], [0, 0, 1], [0, 1, 0]]),
        ("adjectives", [[0, 2, 0], [0, 0, 0], [0, 1, 0]]),
    ],
)
def test_weights_follow_equation_1(tmp_path, weighting, frequencies):
    tags = {"a": {"the mellow guitar": 9, "mellow": 0}, "b": {"piano": 4}, "c": {"Mellow": 2}}
    tagged = tagged_words(read_tags(write_tags(tmp_path / "tags.csv", tags)), SpaceSettings())
    assert list(tagged.words) == ["guitar", "mellow", "piano"]
    expected = np.array(frequencies) * np.log([3, 3 / 2, 3])
    np.testing.assert_allclose(tf_idf(tagged, weighting).toarray(), expected)


def random_matrix(shape):
    return sparse.random_array(shape, density=0.05, random_state=1, format="csr")


@pytest.mark.parametrize("shape", [(30, 50), (50, 30), (300, 500), (500, 300)])
@pytest.mark.parametrize("largest_row", [1, 3000])
def test_lsa_is_the_truncated_svd(shape, largest_row):
    matrix = sparse.diags_array([largest_row] + [1.0] * (shape[0] - 1)) @ random_matrix(shape)
    left, values, right = np.linalg.svd(matrix.toarray(), full_matrices=False)
    lsa = decompose(matrix, 12)
    np.testing.assert_allclose(lsa.singular_values, values[:12], rtol=1e-5)
    signs = np.sign(np.sum(lsa.track_vectors * left[:, :12], axis=0))
    np.testing.assert_allclose(lsa.track_vectors * signs, (left * values)[:, :12], atol=1e-3)
    np.testing.assert_allclose(lsa.fold_in(matrix) * signs, (right.T * values)[:, :12], atol=1e-3)


@pytest.mark.parametrize("copies", [2, 60])
def test_a_rank_above_the_matrix_rank_gives_the_matrix_rank(copies):
    matrix = sparse.vstack([random_matrix((5, 2000))] * copies, format="csr")
    lsa = decompose(matrix, 20)
    assert lsa.rank == 5
    products = lsa.track_vectors @ lsa.track_vectors.T
    np.testing.assert_allclose(products, (matrix @ matrix.T).toarray(), atol=1e-6)


@pytest.mark.parametrize("size", [40, 400])
def test_a_track_outside_the_space_gets_no_direction_from_rounding(size):
    matrix = sparse.block_diag([random_matrix((size, 500)), 0.9 * np.eye(3)], format="csr")
    scales = inverse_lengths(decompose(matrix, 10).track_vectors, row_lengths(matrix))
    assert scales[:size].all() and not scales[size:].any()


def test_vectors_are_labelled_and_reproduce_the_matrix(tmp_path):
    path = write_tags(tmp_path / "tags.csv", random_tags(range(8)))
    space = build_tag_space(path, study=tmp_path)
    assert space.rank == 8
    rebuilt = (space.track_vectors / space.lsa.singular_values) @ space.word_vectors.T
    assert list(rebuilt.index) == [f"t{number}" for number in range(8)]
    np.testing.assert_allclose(rebuilt[space.tagged.words], space.lsa.weights.toarray(), atol=1e-6)


def test_clusters_are_near_if_their_tags_share_tracks(data):
    corpus = read_tags(data / "music" / "tags.csv")
    clusters = {
        "sung": ["vocals", "Voice"],
        "singer": ["singing", "male"],
        "unsung": ["no vocals"],
        "x": [],
    }
    distances = cluster_distances(corpus, clusters)
    assert distances.loc["sung", "singer"] < 0.4 < 0.6 < distances.loc["sung", "unsung"]
    assert distances.loc["x"].isna().tolist() == [True, True, True, False]
    np.testing.assert_allclose(distances, distances.T)
    with pytest.raises(EarmapError, match="no tag 'kazoo'"):
        cluster_distances(corpus, {"odd": ["kazoo"]})
