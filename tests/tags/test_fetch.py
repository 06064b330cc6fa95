"""`earmap tags fetch` against a local stand-in. Nothing here reaches last.fm."""

import json
import logging
import threading
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
import soundfile

from earmap_core.errors import EarmapError
from earmap_core.tags import locate_audio, read_tags
from stimuli_builder.lastfm import client, fetch_tags
from tests.tags.corpora import read_csv

KEY = "0123456789abcdef-made-up"
TAGGED = {"toptags": {"tag": [{"name": "soft", "count": 100}, {"name": 1980, "count": "0"}]}}
HANG_UP = (0, "")


@pytest.fixture(autouse=True)
def lastfm(monkeypatch):
    """`replies` has a list for a title, whose last one repeats. The client's clock is made up."""
    state = SimpleNamespace(replies={}, asked=[], times=[], now=0.0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            state.asked.append(query)
            state.times.append(state.now)
            replies = state.replies.get(query["track"], [TAGGED])
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
            status, body = reply if isinstance(reply, tuple) else (200, reply)
            if status:
                self.send_response(status)
                self.send_header("Retry-After", "30" if status == 429 else "soon")
                self.end_headers()
                self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    def sleep(seconds):
        state.now += seconds

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv(client.URL_VARIABLE, f"http://127.0.0.1:{server.server_port}/2.0/")
        monkeypatch.setenv(client.KEY_VARIABLE, KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(
            client, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: state.now)
        )
        yield state
        server.shutdown()


def tracks_file(folder, *titles):
    path = folder / "tracks.csv"
    path.write_text("artist,title\n" + "".join(f"A,{title}\n" for title in titles), "utf-8")
    return path


def titles_asked(lastfm):
    return [query["track"] for query in lastfm.asked]


def test_real_replies(lastfm, data, run, tmp_path):
    files = sorted((data / "lastfm-replies").glob("*.json"))
    lastfm.replies = {file.stem: [file.read_text("utf-8")] for file in files}
    tracks = tracks_file(tmp_path, *lastfm.replies, "")
    output = run("tags", "fetch", tracks, "--study", tmp_path)
    assert "1 not found: A - ArtistGetTopTagsError" in output
    tags = read_csv(tmp_path / "tags" / "lastfm.csv").groupby("title").first()
    assert tags[["tag", "count"]].to_dict("index") == {
        "ArtistGetTopTagsSingle": {"tag": "electronic", "count": "100"},
        "track_gettoptags": {"tag": "hard rock", "count": "100"},
    }
    assert dict(read_csv(tmp_path / "tags" / "lastfm_missing.csv")[["title", "reason"]].values) == {
        "ArtistGetTopTagsEmpty": "with no tags",
        "ArtistGetTopTagsError": "not found",
        "track_gettoptags_empty": "with no tags",
        "": "with no artist or title",
    }
    run("tags", "fetch", tracks, "--study", tmp_path)
    assert len(lastfm.asked) == 5


def test_names_arrive_whole_and_under_five_a_second(lastfm, tmp_path):
    titles = ["a&api_key=b", "50% + #1?", "Señal 夜", *"defgh"]
    result = fetch_tags(tracks_file(tmp_path, *titles, "d"), study=tmp_path)
    assert titles_asked(lastfm) == titles
    assert {(q["method"], q["api_key"]) for q in lastfm.asked} == {("track.getTopTags", KEY)}
    assert np.diff(lastfm.times).min() > 0.2
    assert read_tags(result.tags_file).tags == ("soft", "1980")


@pytest.mark.parametrize(
    ("failure", "least_wait_s"),
    [
        *(({"error": code}, 1) for code in (8, 11, "16")),
        ({"error": 29}, 5),
        ((429, ""), 30),
        ((503, "<html>"), 1),
        ((404, "<html>"), 1),
        ('{"toptags": {"tag": [', 1),
        ({"toptags": {"tag": ["soft"]}}, 1),
        (HANG_UP, 1),
    ],
)
def test_a_passing_failure_is_retried_after_a_wait(lastfm, tmp_path, failure, least_wait_s):
    lastfm.replies = {"a": [failure, failure, TAGGED]}
    assert fetch_tags(tracks_file(tmp_path, "a"), study=tmp_path).tagged_count == 1
    assert np.diff(lastfm.times).min() >= least_wait_s


def test_one_failing_track_is_passed_over_and_asked_for_next_time(lastfm, tmp_path):
    lastfm.replies = {"a": [{"error": 8}]}
    tracks = tracks_file(tmp_path, "a", "b")
    assert fetch_tags(tracks, study=tmp_path).unanswered_count == 1
    lastfm.replies, lastfm.asked = {}, []
    assert fetch_tags(tracks, study=tmp_path).tagged_count == 2
    assert titles_asked(lastfm) == ["a"]


@pytest.mark.parametrize(
    ("failure", "words", "requests"),
    [
        ({"error": 10, "message": f"Invalid key {KEY}"}, "does not accept the key", 2),
        ((403, {"error": 26}), "has suspended the key", 2),
        ({"error": 3}, "error 3", 2),
        (HANG_UP, "does not answer", 16),
    ],
)
def test_a_stopped_run_resumes_and_never_shows_the_key(
    lastfm, tmp_path, caplog, failure, words, requests
):
    caplog.set_level(logging.DEBUG)
    lastfm.replies = {title: [failure] for title in "bcde"}
    tracks = tracks_file(tmp_path, *"abcde")
    with pytest.raises(EarmapError, match=words) as caught:
        fetch_tags(tracks, study=tmp_path)
    assert len(lastfm.asked) == requests
    lastfm.replies, lastfm.asked = {}, []
    assert fetch_tags(tracks, study=tmp_path).tagged_count == 5
    assert titles_asked(lastfm) == list("bcde")
    assert KEY not in caplog.text + "".join(traceback.format_exception(caught.value))
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*.*"))


def test_refusals(lastfm, tmp_path, monkeypatch):
    tracks = tracks_file(tmp_path, "a")
    with pytest.raises(EarmapError, match="overwritten"):
        fetch_tags(tracks, out=tracks, study=tmp_path)
    monkeypatch.delenv(client.KEY_VARIABLE)
    with pytest.raises(EarmapError, match="LASTFM_API_KEY"):
        fetch_tags(tracks, study=tmp_path)
    (tmp_path / "tags" / "lastfm_cache.sqlite").write_text("damaged" * 100)
    with pytest.raises(EarmapError, match="delete it"):
        fetch_tags(tracks, study=tmp_path)
    tracks.write_text("track_id,artist,title\n1,A,a\n1,A,b\n")
    with pytest.raises(EarmapError, match="row 3"):
        fetch_tags(tracks, study=tmp_path)
    assert not lastfm.asked


def test_a_folder_of_songs_is_read_by_its_embedded_titles(lastfm, tmp_path):
    songs = tmp_path / "songs"
    files = [songs / name for name in ("a/01.flac", "b/01.ogg", "c/x.mp3", "c/y.wav")]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        with soundfile.SoundFile(file, "w", 44_100, 1) as sound:
            sound.artist, sound.title = "Band", f"Song {file.suffix}"
            sound.write(np.zeros(5000))
    (songs / "broken.mp3").write_text("not audio")
    result = fetch_tags(songs, study=tmp_path)
    assert titles_asked(lastfm) == [f"Song {file.suffix}" for file in files]
    assert list(result.missing["track_id"]) == ["broken"]
    assert [file.resolve() for file in locate_audio(read_tags(result.tags_file), songs)] == files
