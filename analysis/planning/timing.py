"""How long trials take."""

import math

# With the paper's 1.75 s sounds and 0.6 s gap, this makes its 171 pairs last about 20 minutes.
ANSWER_S = 3.0


def listening_minutes(trials: int, sound_s: float, gap_s: float) -> float:
    """The minutes that one listener needs for pairs of sounds that last `sound_s` each."""
    return trials * (2 * sound_s + gap_s + ANSWER_S) / 60


def trials_within(minutes: float, sound_s: float, gap_s: float) -> int:
    """The number of trials that fit in the given minutes."""
    return math.floor(minutes / listening_minutes(1, sound_s, gap_s) + 1e-9)
