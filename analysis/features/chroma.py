"""Where the spectrum lies among the semitones, and how evenly it fills the octave."""

import numpy as np

from analysis.features.spectrogram import Framing, entropy, ratio
from earmap_core.arrays import Floats

_TOP_DB = 20
_OCTAVE_FRAME_S = 1.5
_SMOOTHING_CENTS = 70


def chroma_centroid(magnitudes: Floats, framing: Framing) -> Floats:
    """The centroid of the unwrapped chromagram, as a MIDI note number.

    It covers whole octaves below 6400 Hz, from where a frame resolves semitones (396 Hz at 50 ms).
    """
    hz = framing.frequencies_hz
    lowest_hz = max(100, framing.rate / framing.length / (0.85 * (2 ** (1 / 12) - 1)))
    highest_hz = lowest_hz * 2 ** np.floor(np.log2(min(6400, hz[-1]) / lowest_hz))
    inside = (hz >= lowest_hz) & (hz <= highest_hz)
    if inside.sum() < 2:
        return np.full(len(magnitudes), np.nan)
    band = magnitudes[:, inside]
    # Weaker than this, the band holds only what the window leaks into it.
    has_content = band.max(axis=1) > 0.01 * magnitudes.max(axis=1)
    relative = ratio(band, band.max(axis=1, keepdims=True) * has_content[:, None])
    levels = np.maximum(20 * np.log10(relative + 1e-16) + _TOP_DB, 0)
    notes = np.rint(69 + 12 * np.log2(hz[inside] / 440)).astype(int)
    weights = 1 / np.bincount(notes)[notes]  # a semitone's value is the mean of its bins
    return ratio(levels @ (weights * notes), levels @ weights)


def collapsed_entropy(samples: Floats, rate: int) -> float:
    """The entropy of the spectrum folded into one octave of cents, over frames of 1.5 s."""
    frame_s = min(_OCTAVE_FRAME_S, len(samples) / rate)
    framing = Framing.of(rate, frame_s, frame_s / 2, padding=2)
    hz = framing.frequencies_hz
    lowest, highest = 1200 * np.log2(np.array([40, rate / 2]) / 440)
    cents = np.arange(int(lowest), int(highest))
    cents_hz, classes = 440 * 2 ** (cents / 1200), (cents + 900) % 1200  # class 0 is a C
    octaves = [
        np.convolve(
            np.bincount(classes, np.interp(cents_hz, hz, spectrum), 1200), np.ones(_SMOOTHING_CENTS)
        )[:1200]
        for block in framing.magnitudes(samples)
        for spectrum in block
        if spectrum.any()
    ]
    return float(entropy(np.array(octaves)).mean()) if octaves else np.nan
