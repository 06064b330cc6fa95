"""Frames and their spectra, laid out as in MIRtoolbox: Hamming, unscaled, never padded in time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from earmap_core.arrays import Floats

# Long sounds are worked through in blocks of about this many samples, to bound the memory.
_BLOCK_SAMPLES = 1 << 20


@dataclass(frozen=True)
class Framing:
    rate: int
    length: int
    hop: float
    fft_size: int

    @classmethod
    def of(cls, rate: int, frame_s: float, hop_s: float, padding: int = 1) -> "Framing":
        length = int(frame_s * rate + 1e-9)
        return cls(rate, length, hop_s * rate, padding << (length - 1).bit_length())

    @property
    def frequencies_hz(self) -> Floats:
        return np.fft.rfftfreq(self.fft_size, 1 / self.rate)

    def frames(self, samples: Floats) -> Iterator[Floats]:
        """Blocks of unwindowed frames, each (frames, length)."""
        count = int((len(samples) - self.length) / self.hop + 1e-9) + 1
        starts = (np.arange(count) * self.hop + 1e-9).astype(int)
        windows = sliding_window_view(samples, self.length)
        for block in self.blocks(count):
            yield windows[starts[block]]

    def blocks(self, frame_count: int) -> list[slice]:
        size = max(1, _BLOCK_SAMPLES // self.fft_size)
        return [slice(start, start + size) for start in range(0, frame_count, size)]

    def magnitudes(self, samples: Floats, window: Floats | None = None) -> Iterator[Floats]:
        """Blocks of magnitude spectra, each (frames, bins)."""
        taper = _hamming(self.length) if window is None else window.astype(np.float32)
        for frames in self.frames(samples):
            yield np.abs(fft.rfft(frames * taper, self.fft_size))


@lru_cache(maxsize=8)
def _hamming(length: int) -> Floats:
    return np.hamming(length).astype(np.float32)


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Divide, with NaN where there is nothing to divide by."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def entropy(curves: Floats) -> Floats:
    """The Shannon entropy of each row, from 0 (one peak) to 1 (flat)."""
    shares = ratio(curves, curves.sum(axis=1, keepdims=True))
    spread: Floats = -(shares * np.log(shares + 1e-12)).sum(axis=1) / np.log(curves.shape[1])
    return spread
