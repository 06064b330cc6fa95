"""last.fm's `track.getTopTags`, asked patiently and without showing the key.

The key travels in the address. So no message here quotes an address, a reply or another
exception, and httpx's own log line is held back.
"""

import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx

from earmap_core import __version__
from earmap_core.errors import EarmapError
from earmap_core.tags import tag_and_count

KEY_VARIABLE = "LASTFM_API_KEY"
URL_VARIABLE = "EARMAP_LASTFM_URL"

_URL = "https://ws.audioscrobbler.com/2.0/"
_INTERVAL_S = 0.25  # last.fm allows five requests a second.
_RETRY_WAITS_S = (1, 2, 4, 8)
_RATE_LIMIT_FACTOR = 5
_LONGEST_WAIT_S = 120
_TIMEOUT_S = 20
_MAX_REPLY_BYTES = 2_000_000

_NOT_FOUND, _RATE_LIMITED = 6, 29
_TEMPORARY = (8, 11, 16)
_BAD_KEY = {10: "does not accept", 26: "has suspended"}

Tags = list[tuple[str, float]]


class NoAnswerError(Exception):
    """A failure that may pass."""

    def __init__(self, reason: str, *, rate_limited: bool = False, retry_after: str = "") -> None:
        super().__init__(reason)
        self.factor = _RATE_LIMIT_FACTOR if rate_limited else 1
        self.asked_wait_s = float(retry_after) if retry_after.isdecimal() else 0


class LastFm:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http
        self._next_request_at = 0.0

    def top_tags(self, artist: str, title: str) -> Tags | None:
        """A track's tags and their counts, or None if last.fm does not know the track."""
        for wait_s in _RETRY_WAITS_S:
            try:
                return self._ask(artist, title)
            except NoAnswerError as failure:
                time.sleep(min(max(wait_s * failure.factor, failure.asked_wait_s), _LONGEST_WAIT_S))
        return self._ask(artist, title)

    def _ask(self, artist: str, title: str) -> Tags | None:
        query = {"method": "track.getTopTags", "artist": artist, "track": title, "api_key": _key()}
        time.sleep(max(self._next_request_at - time.monotonic(), 0))
        self._next_request_at = time.monotonic() + _INTERVAL_S
        with suppress(httpx.RequestError):
            options = {**query, "autocorrect": "1", "format": "json"}
            with self._http.stream("GET", _url(), params=options) as response:
                return _interpret(response, _json_of(response))
        raise NoAnswerError("the connection failed")


@contextmanager
def connect() -> Iterator[LastFm]:
    def without_key(record: logging.LogRecord) -> bool:
        return "api_key=" not in record.getMessage()

    log = logging.getLogger("httpx")
    log.addFilter(without_key)
    try:
        with httpx.Client(
            timeout=_TIMEOUT_S, headers={"User-Agent": f"earmap/{__version__}"}
        ) as http:
            yield LastFm(http)
    finally:
        log.removeFilter(without_key)


def _key() -> str:
    if key := os.environ.get(KEY_VARIABLE, "").strip(" \t\r\n\"'"):
        return key
    raise EarmapError(
        f"Put your last.fm API key in the environment variable {KEY_VARIABLE}. "
        "You can get one at https://www.last.fm/api/account/create"
    )


def _url() -> httpx.URL:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(os.environ.get(URL_VARIABLE) or _URL)
        if url.scheme in ("http", "https") and url.host:
            return url
    raise EarmapError(f"{URL_VARIABLE} is not a web address. Mend it, or remove the variable.")


def _json_of(response: httpx.Response) -> Any:
    body = b""
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > _MAX_REPLY_BYTES:
            return None
    with suppress(ValueError, RecursionError):
        return json.loads(body)
    return None


def _interpret(response: httpx.Response, reply: Any) -> Tags | None:
    """An error may come with any HTTP status, 200 included, so its own code counts first."""
    status = response.status_code
    error = str(reply.get("error", "")) if isinstance(reply, dict) else ""
    code = int(error) if error.isdecimal() and len(error) < 4 else None
    if code == _NOT_FOUND:
        return None
    if code in _BAD_KEY:
        raise EarmapError(f"last.fm {_BAD_KEY[code]} the key in {KEY_VARIABLE}. Check or renew it.")
    if code is not None and code not in (_RATE_LIMITED, *_TEMPORARY):
        raise EarmapError(
            f"last.fm refused the request with error {code}: see https://www.last.fm/api/errorcodes"
        )
    if code is not None or status != 200:
        raise NoAnswerError(
            f"error {code}" if code else f"HTTP status {status}",
            rate_limited=code == _RATE_LIMITED or status == 429,
            retry_after=response.headers.get("Retry-After", ""),
        )
    with suppress(AttributeError, KeyError, TypeError, ValueError, OverflowError):
        tags = reply["toptags"].get("tag") or []
        listed = [tags] if isinstance(tags, dict) else tags
        return [tag_and_count([tag["name"], tag.get("count") or 0]) for tag in listed]
    raise NoAnswerError("the reply was not a list of tags")
