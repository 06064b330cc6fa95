from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

from analysis.tag_space.correspondence import correspondence_analysis
from analysis.tag_space.emotion_map import emotion_map
from analysis.tag_space.mood_plane import mood_plane
from analysis.tag_space.moods_command import map_moods
from analysis.tag_space.space import read_words
from earmap_core.errors import EarmapError
from earmap_core.settings.space import SpaceSettings
from tests.space.corpora import write_tags

REFERENCE = Path(__file__).parent / "reference"
TABLE = pd.read_csv(REFERENCE / "table.csv", index_col=0)
AXES = ["dim1", "dim2"]


@pytest.fixture(scope="module")
def lastfm(data):
    return read_words(data / "tags" / "lastfm-msd.csv", SpaceSettings(), None)


def plane_of(tmp_path, tag_lists, weighting="auto"):
    path = write_tags(tmp_path / "tags.csv", dict(enumerate(map(str.split, tag_lists))))
    tagged = read_words(path, SpaceSettings(), None)
    return mood_plane(tagged, list(tagged.words), weighting)


def test_correspondence_analysis_equals_r_after_dropping_empty_lines():
    padded = TABLE.reindex(index=["none", *TABLE.index], columns=[*TABLE, "unused"], fill_value=0)
    result = correspondence_analysis(padded)
    expected = pd.read_csv(REFERENCE / "ca.csv", index_col=0)
    ours = pd.concat([result.rows, result.columns])
    assert list(ours.index) == list(expected.index[:-1])
    signs = np.sign(ours.iloc[0].to_numpy() * expected.iloc[0].to_numpy())
    np.testing.assert_allclose(ours * signs, expected[:-1], atol=1e-10)
    np.testing.assert_allclose(result.singular_values, expected.loc["singular_value"], atol=1e-10)


def test_distances_at_full_rank_are_chi_square_distances():
    result = correspondence_analysis(TABLE.to_numpy())
    for points, table in [(result.rows, TABLE.to_numpy()), (result.columns, TABLE.to_numpy().T)]:
        profiles = table / table.sum(axis=1, keepdims=True)
        chi_square = pdist(profiles, "seuclidean", V=table.sum(axis=0) / table.sum())
        np.testing.assert_allclose(pdist(points), chi_square, atol=1e-10)


@pytest.mark.parametrize("table", [[[1, -1], [2, 3]], [[0, 0]], [[1, np.nan]], [[1, np.inf]]])
def test_a_table_that_is_not_counts_is_refused(table):
    with pytest.raises(EarmapError, match="0 or more"):
        correspondence_analysis(table)


def test_a_words_precision_is_over_the_tracks_nearest_to_it(lastfm):
    from sklearn.metrics import average_precision_score

    plane = mood_plane(lastfm, ["calm", "dark", "energetic", "love", "nice", "sad"], "auto")
    distances = cdist(plane.tracks[AXES], plane.words[AXES])
    assert plane.words["nearest_tracks"].sum() == len(plane.tracks) == 1049
    for position, word in plane.words.iterrows():
        is_nearest = distances.argmin(axis=1) == position
        tagged = [word["word"] in moods.split() for moods in plane.tracks["moods"][is_nearest]]
        expected = average_precision_score(tagged, -distances[is_nearest, position])
        assert word["ap"] == pytest.approx(expected)
    assert plane.words["ap"].min() < 0.9
    assert (plane.tracks.groupby("moods")[AXES].nunique() == 1).all(axis=None)


def test_the_emotion_map_keeps_like_words_together(lastfm):
    settings = SpaceSettings()
    words = [word for word in settings.emotion_words if lastfm.track_counts.get(word, 0) >= 50]
    cells = emotion_map(lastfm, words, settings, seed=0)
    pd.testing.assert_frame_equal(cells, emotion_map(lastfm, words, settings, seed=0))
    places = cells.set_index("word")[["row", "column"]]
    assert list(places.index) == words and places.max(axis=None) == 7
    for like in ["chill chillout", "sad melancholy", "catchy upbeat", "relax relaxing"]:
        assert pdist(places.loc[like.split()])[0] < 1.5
    assert pdist(places.loc[["sad", "party"]])[0] > 3


def test_the_papers_words_are_used_if_they_are_on_fifty_tracks(lastfm, tmp_path):
    result = map_moods(lastfm.corpus, study=tmp_path)
    assert list(result.plane.words["word"]) == ["calm", "dark", "energetic", "love", "nice", "sad"]
    assert result.min_tracks == 50 <= result.emotion_map["tracks"].min()
    assert "'whimsical'" in " ".join(result.notes)
    assert all(file.stat().st_size for file in result.files)


def test_a_small_corpus_lowers_the_threshold_and_finds_its_own_moods(run, data, tmp_path):
    output = run("tags", "moods", data / "music" / "tags.csv", "--study", tmp_path)
    assert "on 8 of them instead of 50" in output and "commonest mood words" in output
    words = pd.read_csv(tmp_path / "tags" / "mood_words.csv", index_col="word")[AXES]
    assert len(words) == 9
    nearest = cdist(words.loc[["calmness"]], words)[0].argsort()
    assert words.index[nearest[1]] == "nostalgia" and words.index[nearest[-1]] in (
        "power",
        "joyful",
    )


def test_both_word_lists_can_be_replaced_even_by_stop_words(tmp_path):
    lists = ["serious 悲しい", "serious $x_y$", "悲しい весело", "весело", "serious", "other"]
    path = write_tags(tmp_path / "tags.csv", dict(enumerate(map(str.split, lists))))
    (tmp_path / "study.toml").write_text('[space]\nemotion_words = ["serious"]', encoding="utf-8")
    result = map_moods(path, moods="Serious, 悲しい,весело,absent", study=tmp_path)
    assert list(result.plane.words["word"]) == ["serious", "悲しい", "весело"]
    assert len(result.plane.tracks) == 5 and result.emotion_map.empty
    assert "no track: 'absent'" in " ".join(result.notes) and "no emotion map" in result.notes[-1]


def test_a_word_that_shares_no_track_does_not_flatten_the_plane(tmp_path):
    plane = plane_of(tmp_path, ["calm sad", "sad dark", "dark", "calm", "tragic"])
    assert list(plane.words["word"]) == ["calm", "dark", "sad"] and "'tragic'" in plane.notes[0]
    assert pdist(plane.words[AXES]).min() > 0.1


def test_one_mood_for_each_track_is_drawn_with_a_warning(tmp_path):
    plane = plane_of(tmp_path, ["calm", "sad", "dark", "sad"])
    assert list(plane.tracks["nearest_word"]) == ["calm", "sad", "dark", "sad"]
    assert "mean nothing" in plane.notes[0]


def test_two_words_give_a_line(tmp_path):
    plane = plane_of(tmp_path, ["calm", "calm sad", "sad"])
    assert plane.inertia_shares == (1, 0) and not plane.tracks["dim2"].any()


@pytest.mark.parametrize(
    ("moods", "message"),
    [
        ([], "Its commonest words are 'pop', 'rock'"),
        (["--moods", "pop,rock"], "do not differ"),
        (["--moods", "feel good,rock"], "'feel good' is not a single word"),
    ],
)
def test_moods_that_give_no_plane_are_explained(run, tmp_path, moods, message):
    path = write_tags(tmp_path / "tags.csv", {"a": ["pop rock"], "b": ["pop", "rock"]})
    assert message in run("tags", "moods", path, *moods, "--study", tmp_path, ok=False)
