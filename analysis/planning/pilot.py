"""What pilot ratings say about how well listeners agree."""

from dataclasses import dataclass

from analysis.design_coverage import coverage_of
from analysis.ratings import Ratings
from analysis.reliability import quick_reliability
from earmap_core.errors import EarmapError


@dataclass(frozen=True)
class Pilot:
    listeners: int
    stimuli: int
    """In the largest set that rated pairs join."""
    agreement: float
    """The reliability of one listener's rating."""
    agreement_ci: tuple[float, float]
    simulated: bool


def measure_pilot(ratings: Ratings) -> Pilot:
    measured = quick_reliability(ratings)
    if measured is None:
        raise EarmapError(
            "To measure agreement, at least two listeners must have rated some of the same pairs, "
            "and not all alike. Add listeners, or assume a value with --agreement."
        )
    if measured.ci[0] <= 0:
        raise EarmapError(
            f"The {measured.listeners} listeners agree no more than chance allows (reliability "
            f"{measured.value:.2f}), so no number of listeners can be promised. Add pilot "
            "listeners, check the instructions and sounds, or assume a value with --agreement."
        )
    count = measured.ratings_per_pair
    low, high = (bound / (count - (count - 1) * bound) for bound in measured.ci)
    stimuli = max(map(len, coverage_of(ratings).sets))
    return Pilot(measured.listeners, stimuli, measured.single, (low, high), ratings.simulated)
