"""The headphone check of Woods et al. (2017): which of three tones is quietest?

Over loudspeakers the tone with one channel inverted cancels, and is wrongly chosen.
"""

from random import Random
from typing import TYPE_CHECKING

from pydantic import Field

from experiment.steps.headphones import RATE_HZ, HeadphoneCheck, ramped

if TYPE_CHECKING:
    from earmap_core.arrays import Floats

_TONE_HZ = 200
_QUIETER_DB = 6


class Antiphase(HeadphoneCheck):
    has_example = False
    gap_s = 0.5

    pass_mark: int = Field(default=5, ge=1)
    attempts: int = Field(default=1, ge=1, le=10)

    def intervals(self, chance: Random) -> "list[Floats]":
        import numpy as np

        tone = np.sqrt(2) * np.sin(2 * np.pi * _TONE_HZ * np.arange(RATE_HZ) / RATE_HZ)
        plain = ramped(np.column_stack([tone, tone]), ramp_s=0.1)
        return [plain * 10 ** (-_QUIETER_DB / 20), plain, plain * [1, -1]]


STEP = Antiphase
