"""Steps 4 to 6: equalise the slices, fade and overlap them, and trim the result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from earmap_core.arrays import Floats
from earmap_core.settings.stimuli import StimulusSettings
from stimuli_builder.splicing.loudness import amplified, loudness_lufs


@dataclass(frozen=True)
class Splice:
    """A mono stimulus, and for each slice its gain and its first frame in it (or past its end)."""

    samples: Floats
    gains_db: list[float]
    positions: list[int]


def spliced_frames(lengths: Sequence[int], settings: StimulusSettings) -> int:
    """How long slices of these lengths are once overlapped, before trimming."""
    return sum(lengths) - settings.frames(settings.overlap_ms) * max(len(lengths) - 1, 0)


def splice(slices: Sequence[Floats], settings: StimulusSettings) -> Splice:
    """Join slices in the order given. They must be enough to fill the stimulus."""
    rate = settings.sample_rate
    gains_db = [settings.loudness_lufs - loudness_lufs(piece, rate) for piece in slices]
    mix = np.zeros(spliced_frames([len(piece) for piece in slices], settings), np.float32)
    positions, position = [], 0
    for piece, gain_db in zip(slices, gains_db, strict=True):
        shaped = faded(amplified(piece, gain_db), settings.frames(settings.slice_fade_ms))
        mix[position : position + len(piece)] += shaped
        positions.append(position)
        position += len(piece) - settings.frames(settings.overlap_ms)
    trimmed = mix[: settings.frames(settings.duration_ms)]
    return Splice(faded(trimmed, settings.frames(settings.fade_ms)), gains_db, positions)


def faded(samples: Floats, frames: int) -> Floats:
    """With a linear fade in and out of `frames` each."""
    ramp = np.linspace(0, 1, frames, endpoint=False, dtype=np.float32)
    shaped = samples.copy()
    shaped[:frames] *= ramp
    shaped[::-1][:frames] *= ramp
    return shaped
