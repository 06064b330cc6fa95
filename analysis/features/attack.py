"""How long each event in a sound takes to rise."""

import numpy as np
from scipy.signal import find_peaks

from earmap_core.arrays import Floats

_STEP_S = 0.001
# Long enough to smooth out the period of a low note. It makes an instant attack read about 13 ms.
_SMOOTHING_S = 0.02
_EVENT_CONTRAST = 0.2
_LOW, _HIGH = 0.1, 0.9


def attack_times(samples: Floats, rate: int) -> Floats:
    """Seconds for each event: its rise from 10% to 90%, extended to the whole rise.

    An event is a peak of the amplitude envelope that stands out by a fifth of the highest.
    """
    step = max(1, round(_STEP_S * rate))
    envelope = _envelope(samples, step, round(_SMOOTHING_S * rate / step))
    # A tiny tilt breaks ties, or each equal ripple on a steady tone would be an event.
    envelope *= np.linspace(1, 1 - 1e-6, len(envelope))
    peaks, _ = find_peaks(envelope, prominence=_EVENT_CONTRAST * envelope.max())
    rises = [envelope[start : peak + 1] for start, peak in zip([0, *peaks], peaks, strict=False)]
    return np.array([_rise_steps(rise[rise.argmin() :]) * step / rate for rise in rises])


def _envelope(samples: Floats, step: int, smoothing: int) -> Floats:
    """The running RMS, every `step` samples, with silence before and after."""
    energy = np.add.reduceat(np.square(samples, dtype=float), np.arange(0, len(samples), step))
    return np.sqrt(np.convolve(energy, np.hanning(smoothing + 1)))


def _rise_steps(rise: Floats) -> float:
    share = (rise - rise[0]) / (rise[-1] - rise[0])
    top = int(np.argmax(share >= _HIGH))
    foot = int(np.flatnonzero(share[:top] <= _LOW)[-1])
    start = np.interp(_LOW, share[foot : foot + 2], [foot, foot + 1])
    end = np.interp(_HIGH, share[top - 1 : top + 1], [top - 1, top])
    return float(end - start) / (_HIGH - _LOW)
