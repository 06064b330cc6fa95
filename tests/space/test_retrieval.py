import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from analysis.tag_space.evaluation import evaluate
from analysis.tag_space.precision import average_precision, mark, nearest_hits, rank_tracks
from analysis.tag_space.retrieval import MEASURES, label_codes, retrieval_scores
from analysis.tag_space.space import build_tag_space, read_words
from analysis.tag_space.space_command import evaluate_tag_space
from earmap_core.settings.space import SpaceSettings
from tests.space.corpora import random_tags, write_tags


def evaluated(path, **settings):
    settings = SpaceSettings(**settings)
    return evaluate(read_words(path, settings, None), settings)


def scores_of(space, ranks):
    with ThreadPoolExecutor(1) as workers:
        labels = label_codes(space.tagged.corpus.tracks)
        return retrieval_scores(space.lsa, labels, ranks, workers).set_index(["label", "rank"])


@pytest.mark.parametrize("farthest", [3, 10**6], ids=["tied", "untied"])
def test_precision_is_scikit_learns_and_tied_neighbours_share_a_hit(farthest):
    from sklearn.metrics import average_precision_score

    rng = np.random.default_rng(0)
    distances = rng.integers(farthest + 1, size=(60, 12), dtype=np.int32)
    roles = rng.choice(["relevant", "skipped", "other"], distances.shape)
    roles[0], roles[-1] = "other", "skipped"
    task = rank_tracks(distances, farthest), mark(roles == "relevant"), mark(roles == "skipped")
    for row, role, ap, hit in zip(
        distances, roles, average_precision(*task), nearest_hits(*task), strict=True
    ):
        kept, relevant = row[role != "skipped"], role[role != "skipped"] == "relevant"
        if relevant.any():
            assert ap == pytest.approx(average_precision_score(relevant, -kept))
            assert hit == pytest.approx(relevant[kept == kept.min()].mean())
        else:
            assert np.isnan(ap) and np.isnan(hit)


@pytest.mark.parametrize("without_genre", [1, 20], ids=["ranked together", "ranked apart"])
def test_scores_equal_a_plain_calculation(tmp_path, without_genre):
    from sklearn.metrics import average_precision_score
    from sklearn.metrics.pairwise import cosine_similarity

    artists = np.array([*np.arange(59) // 3, 99])
    genres = np.array([*[""] * without_genre, *(artists % 3)[without_genre:].astype(str)])
    tags = random_tags(artists % 3, words=30, per_track=14)
    path = write_tags(tmp_path / "tags.csv", tags, artist=artists, genre=genres)
    space = build_tag_space(path, rank=6, study=tmp_path)
    scores = scores_of(space, [6, 3])
    matrix = space.lsa.weights.toarray()
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    for rank, vectors in {6: (left * values)[:, :6], "full": matrix}.items():
        cosines = cosine_similarity(vectors)
        for kind, labels, pool in [
            ("genre", genres, genres != ""),
            ("artist", artists, artists < 99),
        ]:
            rows = []
            for query in np.flatnonzero(pool):
                others, same = pool & (np.arange(60) != query), labels == labels[query]
                elsewhere = others & (artists != artists[query])
                hits = [same[each][cosines[query, each].argmax()] for each in (others, elsewhere)]
                rows.append([average_precision_score(same[others], cosines[query, others]), *hits])
            table = pd.DataFrame(rows, dtype=float)
            across = table[2].mean() if kind == "genre" else np.nan
            expected = [table[0].groupby(labels[pool]).mean().mean(), table[1].mean(), across]
            np.testing.assert_allclose(scores.loc[(kind, rank)], expected, atol=1e-4)


def test_the_reference_figures_on_lastfm_tags_are_reproduced(data, tmp_path):
    reference = {
        ("genre", "plain"): [0.573, 0.605, 0.601, 0.526],
        ("genre", "counts"): [0.641, 0.662, 0.580, 0.561],
        ("artist", "plain"): [0.179, 0.211, 0.289, 0.328],
    }
    table = evaluated(data / "tags" / "lastfm-msd.csv", evaluated_ranks=[20, 40, 300]).retrieval
    for key, rows in table.groupby(["label", "weighting"]):
        assert list(rows["rank"]) == [20, 40, 300, "full"]
        if key in reference:
            np.testing.assert_allclose(rows["mean_ap"], reference.pop(key), atol=0.006)
    assert not reference


def test_a_table_sorted_by_genre_earns_nothing_from_ties(tmp_path):
    tags = {f"t{number}": [f"word{number}"] for number in range(40)}
    result = evaluated(write_tags(tmp_path / "tags.csv", tags, genre=np.arange(40) // 10))
    full = result.retrieval[result.retrieval["rank"] == "full"]
    np.testing.assert_allclose(full[["mean_ap", "nn_accuracy"]], 9 / 39)
    assert result.labels.loc["genre", "baseline"] == pytest.approx(9 / 39)


def test_row_order_does_not_change_the_scores(tmp_path):
    genres = np.arange(300) // 100
    tags = random_tags(genres, words=20, per_track=2)
    path = write_tags(tmp_path / "tags.csv", tags, genre=genres, artist=np.arange(300) // 5)
    pd.read_csv(path).sample(frac=1, random_state=0).to_csv(tmp_path / "mixed.csv", index=False)
    first, second = (evaluated(each).retrieval for each in (path, tmp_path / "mixed.csv"))
    np.testing.assert_allclose(first[list(MEASURES)], second[list(MEASURES)], atol=1e-4)


def test_no_square_of_tracks_is_held(tmp_path):
    genres = np.arange(6000) % 14
    path = write_tags(tmp_path / "tags.csv", random_tags(genres, words=9000), genre=genres)
    tracemalloc.start()
    try:
        space = build_tag_space(path, rank=5, study=tmp_path)
        scores_of(space, [])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 6000 * min(6000, len(space.tagged.words))  # a byte a cell


def test_the_command_writes_scores_and_a_page_with_the_best_ranks(run, data, tmp_path, page):
    output = run("tags", "space", data / "music" / "tags.csv", "--study", tmp_path)
    table = pd.read_csv(tmp_path / "tags" / "retrieval.csv", dtype={"rank": str})
    assert list(table.columns[:5]) == ["label", "weighting", "rank", "mean_ap", "nn_accuracy"]
    assert set(table["weighting"]) == {"counts", "plain", "adjectives"}
    assert "100" in set(table["rank"]) and "200" not in set(table["rank"])
    assert "few dimensions: 141 (counts)" in output
    page.goto((tmp_path / "tags" / "space.html").as_uri())
    assert page.locator("figure svg").is_visible()
    for label, rows in table.groupby("label"):
        best = rows.loc[rows["mean_ap"].idxmax()]
        cells = page.locator("#best tbody tr", has_text=label).locator("td").all_inner_texts()
        assert cells[:3] == [best["weighting"], best["rank"], f"{best['mean_ap']:.3f}"]


def test_without_labels_the_space_is_built_and_old_scores_go(tmp_path):
    tags = {"a": ["грустная", "рок"], "b": ["рок"], "c": ["愛"], "d": ["the", "!"]}
    evaluate_tag_space(write_tags(tmp_path / "tags.csv", tags, genre="xxyy"), study=tmp_path)
    assert (tmp_path / "tags" / "retrieval.pdf").exists()
    result = evaluate_tag_space(write_tags(tmp_path / "tags.csv", tags), study=tmp_path)
    assert all(file.exists() for file in result.files) and result.best.empty
    assert not (tmp_path / "tags" / "retrieval.pdf").exists()
    assert pd.read_csv(tmp_path / "tags" / "retrieval.csv").empty
    assert pd.read_csv(tmp_path / "tags" / "track_vectors.csv").shape == (4, 4)
    assert "грустная" in result.files[0].read_text(encoding="utf-8")
    assert "only stop words or signs for tags: 1" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ({"a": ["the"], "b": ["x"]}, "has no words"),
        ({"a": ["rock"]}, "one tagged track"),
        ({"a": ["rock"], "b": ["Rock"]}, "have the same words"),
    ],
)
def test_a_corpus_that_gives_no_space_is_explained(run, tmp_path, tags, message):
    path = write_tags(tmp_path / "tags.csv", tags)
    assert message in run("tags", "space", path, "--study", tmp_path, ok=False)
