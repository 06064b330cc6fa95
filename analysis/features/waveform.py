"""Features of the unwindowed frames. Each takes (frames, samples) and gives one value a frame."""

import numpy as np

from earmap_core.arrays import Floats


def rms(frames: Floats) -> Floats:
    level: Floats = np.sqrt(np.mean(np.square(frames), axis=1))
    return level


def zero_crossings(frames: Floats, rate: int) -> Floats:
    """Crossings in one direction per second, so a sine of f Hz gives f."""
    signs = np.sign(frames)
    crossings = np.count_nonzero(signs[:, 1:] * signs[:, :-1] < 0, axis=1)
    return np.asarray(crossings * rate / (2 * frames.shape[1]))
