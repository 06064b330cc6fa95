"""Counting recent attempts by network address. Addresses stay in memory and are soon forgotten."""

import time
from collections import Counter, deque
from ipaddress import IPv6Address, IPv6Network, ip_address
from threading import Lock

from werkzeug.exceptions import TooManyRequests


class Throttle:
    """Lets an address make `most` attempts within any `window_s` seconds."""

    def __init__(self, most: int, window_s: float, refusal: str) -> None:
        self._most, self._window_s, self._refusal = most, window_s, refusal
        self._attempts: deque[tuple[float, str]] = deque()
        self._counts: Counter[str] = Counter()
        self._lock = Lock()

    def attempt(self, address: str) -> None:
        """Count an attempt, or refuse it with 429."""
        key, now = _household(address), time.monotonic()
        with self._lock:
            self._forget_before(now - self._window_s)
            if self._counts[key] >= self._most:
                oldest = next(at for at, other in self._attempts if other == key)
                wait_s = int(oldest + self._window_s - now) + 1
                raise TooManyRequests(self._refusal, retry_after=wait_s)
            self._attempts.append((now, key))
            self._counts[key] += 1

    def forgive(self, address: str) -> None:
        key = _household(address)
        with self._lock:
            self._attempts = deque(entry for entry in self._attempts if entry[1] != key)
            del self._counts[key]

    def _forget_before(self, moment: float) -> None:
        while self._attempts and self._attempts[0][0] <= moment:
            _, key = self._attempts.popleft()
            self._counts[key] -= 1
            if not self._counts[key]:
                del self._counts[key]


def _household(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose addresses from."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
