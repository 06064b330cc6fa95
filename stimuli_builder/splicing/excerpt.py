"""Step 1: a random excerpt from the middle of a song."""

from dataclasses import dataclass

import numpy as np

from earmap_core.arrays import Floats
from earmap_core.audio import AudioFile, to_mono

# Sound on either side of an excerpt: an onset is judged against what came before it.
CONTEXT_S = 0.15
_SILENCE_RMS = 10 ** (-70 / 20)


@dataclass(frozen=True)
class Excerpt:
    """Mono samples. `samples[0]` is frame `origin` of the song; a slice must lie in `frames`."""

    samples: Floats
    rate: int
    origin: int
    frames: range


def middle_of(song_frames: int, margin: float) -> range:
    first = int(np.ceil(song_frames * margin))
    return range(first, song_frames - first)


def draw_excerpt(
    file: AudioFile, within: range, length_s: float, rng: np.random.Generator
) -> Excerpt:
    """`length_s` at a random place `within` the song's frames, or all of that if it is shorter."""
    rate = file.info.rate
    length = min(round(length_s * rate), len(within))
    start = within.start + int(rng.integers(len(within) - length + 1))
    context = round(CONTEXT_S * rate)
    origin = start - context
    padding = max(-origin, 0)
    samples = np.zeros(length + 2 * context, np.float32)
    sound = to_mono(file.read(origin + padding, len(samples) - padding))
    if len(sound):
        # An offset from zero would be amplified along with a quiet slice, and thump.
        np.subtract(sound, sound.mean(), out=samples[padding : padding + len(sound)])
    return Excerpt(samples, rate, origin, range(start, start + length))


def is_silent(samples: Floats) -> bool:
    return not len(samples) or bool(samples.std() < _SILENCE_RMS)
