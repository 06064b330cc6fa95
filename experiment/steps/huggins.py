"""The headphone check of Milne et al. (2021): which of three noises hides a tone?

The tone is in neither channel. It is heard only when each ear gets its own.
"""

from random import Random
from typing import TYPE_CHECKING

from pydantic import Field

from experiment.steps.headphones import RATE_HZ, HeadphoneCheck, ramped

if TYPE_CHECKING:
    from earmap_core.arrays import Floats

_PITCH_HZ = 600
_HALF_BAND = 0.06


class Huggins(HeadphoneCheck):
    has_example = True
    gap_s = 1.0

    pass_mark: int = Field(default=6, ge=1)
    attempts: int = Field(default=2, ge=1, le=10)

    def intervals(self, chance: Random) -> "list[Floats]":
        import numpy as np

        left = np.random.default_rng(chance.getrandbits(64)).standard_normal((3, RATE_HZ))
        spectrum = np.fft.rfft(left[0])
        off_pitch_hz = np.abs(np.fft.rfftfreq(RATE_HZ, 1 / RATE_HZ) - _PITCH_HZ)
        spectrum[off_pitch_hz <= _PITCH_HZ * _HALF_BAND] *= -1
        right = [np.fft.irfft(spectrum), left[1], left[2]]
        return [
            ramped(np.column_stack(ears), ramp_s=0.01) for ears in zip(left, right, strict=True)
        ]


STEP = Huggins
