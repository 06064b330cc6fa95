import json
import unicodedata

import pytest

from earmap_core import tags as tags_module
from earmap_core.errors import EarmapError
from earmap_core.lexicon import is_adjective, part_of_speech
from earmap_core.tags import locate_audio, read_tags


def corpus_from(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "tags.csv").write_text(text, encoding=encoding)
    return read_tags(tmp_path / "tags.csv", **options)


def listing(corpus):
    ids = corpus.tracks["track_id"]
    return [(ids[t], corpus.tags[g], r, c) for t, g, r, c in corpus.uses.itertuples(index=False)]


def test_rank_is_by_count_with_ties_in_row_order(tmp_path):
    text = "track_id,tag,count\n01,b,5\nNA,null,1\n01,Z ,9\n01,a,5\n01,zero,0\n"
    assert listing(corpus_from(tmp_path, text)) == [
        ("01", "z", 1, 9),
        ("01", "b", 2, 5),
        ("01", "a", 3, 5),
        ("01", "zero", 4, 0),
        ("NA", "null", 1, 1),
    ]


def test_repeats_are_added_up_and_untagged_tracks_counted(tmp_path):
    apart = unicodedata.normalize("NFD", "FLÛTE")
    corpus = corpus_from(tmp_path, f"track_id,artist,tag\n1,,a\n1,X,flûte\n1,,{apart}\n2,Y,\n")
    assert listing(corpus) == [("1", "flûte", 1, 2), ("1", "a", 2, 1)]
    assert (corpus.merged_count, corpus.untagged_count, corpus.has_counts) == (1, 1, False)
    assert list(corpus.tracks["artist"]) == ["X"]


def test_a_spreadsheet_with_other_column_names(tmp_path):
    text = "My tags\n\nSong;Label;Count\n1;Señal;0,5\n1;soft;1,5\n"
    corpus = corpus_from(tmp_path, text, "cp1252", columns={"track_id": "Song", "tag": "Label"})
    assert listing(corpus) == [("1", "soft", 1, 1.5), ("1", "señal", 2, 0.5)]


@pytest.mark.parametrize("row", ["2,b,-1", "2,b,", "2,b,many", ",b,1"])
def test_a_bad_row_is_named(tmp_path, row):
    with pytest.raises(EarmapError, match=r"tags\.csv, row 3"):
        corpus_from(tmp_path, f"track_id,tag,count\n1,a,1\n{row}\n")


@pytest.mark.parametrize("limit", ["MAX_TRACKS", "MAX_VOCABULARY"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(tags_module, limit, 1)
    with pytest.raises(EarmapError, match="at most 1"):
        corpus_from(tmp_path, "track_id,tag\n1,a\n2,b\n")


def test_json_files_give_the_same_as_the_table(data):
    from_json = read_tags(data / "tags" / "lastfm-msd-json")
    assert (len(from_json.tracks), from_json.untagged_count) == (35, 25)
    ids = set(from_json.tracks["track_id"])
    from_table = listing(read_tags(data / "tags" / "lastfm-msd.csv"))
    assert sorted(listing(from_json)) == sorted(use for use in from_table if use[0] in ids)


def test_json_oddities(tmp_path):
    (tmp_path / "A" / "B").mkdir(parents=True)
    record = {"artist": None, "title": 1999, "tags": [[1980, 3], [" Soft", "7"], ["x\ud83d", 0]]}
    (tmp_path / "A" / "B" / "T1.JSON").write_text(json.dumps(record), encoding="utf-16")
    (tmp_path / "T2.json").write_text('{"tags": null}', encoding="utf-8-sig")
    (tmp_path / "._T1.json").write_bytes(b"\0\5\26\7")
    corpus = read_tags(tmp_path)
    assert listing(corpus) == [("T1", "soft", 1, 7), ("T1", "1980", 2, 3), ("T1", "x?", 3, 0)]
    assert list(corpus.tracks.loc[0, ["artist", "title"]]) == ["", "1999"]


@pytest.mark.parametrize(
    "text",
    [
        '{"tags": [["a", "1"',
        "",
        "[]",
        "{}",
        '{"tags": ["ab"]}',
        '{"tags": [["a", NaN]]}',
        '{"tags": [["a", -1]]}',
        '{"tags": [[null, 1]]}',
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_bad_json_is_named(tmp_path, text):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(EarmapError, match=r"bad\.json"):
        read_tags(tmp_path)


def test_a_track_in_two_json_files_is_refused(tmp_path):
    for name in ("T1.json", "T1 copy.json"):
        (tmp_path / name).write_text('{"track_id": "T1", "tags": [["a", 1]]}')
    with pytest.raises(EarmapError, match=r"T1 copy\.json.*T1\.json"):
        read_tags(tmp_path)


def test_audio_is_found_by_path_or_by_stem(tmp_path):
    songs = tmp_path / "songs"
    (songs / "deep").mkdir(parents=True)
    files = [songs / "deep" / "G#4.1.MP3", songs / "deep" / "x.wav", songs / "y.ogg"]
    for file in [*files, songs / "._gone.mp3"]:
        file.touch()
    text = "track_id,tag,path\nG#4.1,a,\n2,a,deep\\x.wav\n3,a,songs/y.ogg\ngone,a,\n"
    corpus = corpus_from(tmp_path, text)
    assert locate_audio(corpus, songs) == [*files, None]
    (songs / "G#4.1.wav").touch()
    with pytest.raises(EarmapError, match="'path' column"):
        locate_audio(corpus, songs)


def test_lexicon():
    assert all(map(is_adjective, ["mellow", "haunting", "drummy", "beatlesque"]))
    assert not any(map(is_adjective, ["guitar", "party", "memory", "prda"]))
    assert list(map(part_of_speech, ["relax", "summer", "prda"])) == ["verb", "noun", None]
