import numpy as np
import pandas as pd
import pytest

from analysis.tag_space.queries import nearest_tracks, nearest_words, tracks_for_words
from analysis.tag_space.query_command import query_tags
from analysis.tag_space.space import build_tag_space
from earmap_core.errors import EarmapError
from tests.space.corpora import write_tags

TAGS = {
    "01": ["aggressive", "guitar", "metal", "music"],
    "02": ["aggressive", "metal", "music"],
    "03": ["guitar", "metal", "music"],
    "04": ["dreamy", "ambient", "music"],
    "05": ["dreamy ambient", "slow", "music"],
    "06": ["ambient", "slow", "no guitar", "music"],
    "07": ["music"],
    "08": ["music", "ブルース"],
}
TITLES = ["Anvil", "Rust", "Intro", "Haze", "Intro", "Still", "Plain", "Far"]


@pytest.fixture
def tags(tmp_path):
    for track in TAGS:
        (tmp_path / "songs").mkdir(exist_ok=True)
        (tmp_path / "songs" / f"{track}.wav").touch()
    return write_tags(tmp_path / "tags.csv", TAGS, title=TITLES, artist="AAABBBCD")


@pytest.fixture
def space(tags):
    return build_tag_space(tags, rank=2, study=tags.parent)


@pytest.mark.parametrize("name", ["05", "b - intro"])
def test_nearest_tracks_are_ranked_by_cosine(tags, name):
    space = build_tag_space(tags, rank="full", study=tags.parent)
    rows = space.lsa.weights.toarray()
    cosines = [
        rows[4] @ rows[i] / np.linalg.norm(rows[4]) / np.linalg.norm(rows[i]) for i in (3, 5)
    ]
    found = nearest_tracks(space, name)
    assert list(found["track_id"]) == ["04", "06"]
    np.testing.assert_allclose(found["similarity"], cosines, atol=1e-6)
    # With every dimension that the corpus has, LSA changes nothing.
    pd.testing.assert_frame_equal(
        nearest_tracks(build_tag_space(tags, study=tags.parent), name), found
    )


def test_tagged_tracks_come_first_and_lsa_adds_their_like(space):
    found = tracks_for_words(space, "Dreamy", top=3)
    assert set(found["track_id"][:2]) == {"04", "05"} and found["track_id"][2] == "06"
    assert list(found["matches"]) == [1, 1, 0]
    assert tracks_for_words(space, "the aggressive guitar")["track_id"][0] == "01"


def test_a_track_tagged_no_guitar_is_no_answer_to_guitar(space):
    assert "06" not in set(tracks_for_words(space, "guitar", top=None)["track_id"])


@pytest.mark.parametrize("rank", [3, "full"])
def test_nearest_words(tags, rank):
    found = nearest_words(build_tag_space(tags, rank=rank, study=tags.parent), "aggressive")
    assert list(found["word"][:2]) == ["metal", "guitar"]


@pytest.mark.parametrize(
    ("ask", "query", "message"),
    [
        (nearest_tracks, "1", "no tagged track '1'"),
        (nearest_tracks, "intro", "any of the tracks '03', '05'"),
        (nearest_tracks, "07", "no word that tells it from other tracks"),
        (tracks_for_words, "dreemy", "Did you mean 'dreamy'"),
        (tracks_for_words, "no guitar", "negation"),
        (tracks_for_words, "the", "stop list"),
        (tracks_for_words, "music", "on every track"),
        (nearest_words, "slow metal", "more than one word"),
    ],
)
def test_a_query_without_an_answer_says_why(space, ask, query, message):
    with pytest.raises(EarmapError, match=message):
        ask(space, query)


def test_what_lies_outside_the_space_is_not_given_neighbours(tags):
    space = build_tag_space(tags, rank=1, study=tags.parent)
    for ask, query in [(nearest_tracks, "08"), (nearest_words, "ブルース")]:
        with pytest.raises(EarmapError, match="--rank full"):
            ask(space, query)
    assert list(tracks_for_words(space, "ブルース")["track_id"]) == ["08"]


def test_the_command_answers_each_kind_of_query(run, tags):
    asked = ["--track", "Haze", "--words", "metal", "--near", "slow", "--top", 1, "--rank", "full"]
    lines = run("tags", "query", tags, *asked, "--study", tags.parent).splitlines()
    assert lines[0] == "Tracks near 'Haze':" and lines[1].endswith("05  B - Intro")
    assert "03  A - Intro" in lines[4] and "ambient (3 tracks)" in lines[7]
    assert "--track" in run("tags", "query", tags, ok=False)
    assert "from 1 to" in run("tags", "query", tags, "--near", "slow", "--rank", "0", ok=False)


def test_a_ranking_replaces_nothing_unasked(tags, tmp_path):
    def write(ranking, words="dreamy", **options):
        query_tags(
            tags, words=words, ranking=ranking, audio=tmp_path / "songs", study=tmp_path, **options
        )

    (tmp_path / "songs" / "04.wav").unlink()
    path = tmp_path / "tags" / "words.csv"
    write(path)
    before, tags_before = path.read_bytes(), tags.read_bytes()
    assert pd.read_csv(path)["path"][0] == "../songs/05.wav" and b"04.wav" not in before
    with pytest.raises(EarmapError, match="--overwrite"):
        write(path, "metal")
    with pytest.raises(EarmapError, match="belongs to `earmap tags cluster`"):
        write(tmp_path / "tags" / "ranking.csv", overwrite=True)
    with pytest.raises(EarmapError, match="is the table of tags"):
        write(tags, overwrite=True)
    assert (path.read_bytes(), tags.read_bytes()) == (before, tags_before)
    write(path, "metal", overwrite=True)
    assert set(pd.read_csv(path)["cluster"]) == {"metal"}


def test_a_ranking_says_how_many_songs_lack_a_word(tags, tmp_path):
    options = {"ranking": tmp_path / "words.csv", "audio": tmp_path / "songs", "rank": "full"}
    (note,) = query_tags(tags, words="aggressive guitar", study=tmp_path, **options).notes
    assert note.startswith("2 of the top 3 songs for 'aggressive guitar' lack a word")


def test_a_ranking_needs_audio(tags, tmp_path):
    with pytest.raises(EarmapError, match="--audio"):
        query_tags(tags, words="dreamy", ranking=tmp_path / "words.csv", study=tmp_path)


def test_word_queries_become_stimuli(run, data, tmp_path):
    music, ranking = data / "music", tmp_path / "words.csv"
    asked = ["--words", "loud guitar", "--words", "harpsichord", "--audio", music / "audio"]
    run("tags", "query", music / "tags.csv", *asked, "--ranking", ranking, "--study", tmp_path)
    run("build", ranking, "--study", tmp_path)
    slices = pd.read_csv(tmp_path / "stimuli" / "slices.csv")
    classical = slices["source"].str.contains("classical_").groupby(slices["stimulus"]).mean()
    assert classical["harpsichord"] > 0.8 > 0.2 > classical["loud guitar"]
