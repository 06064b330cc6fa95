"""How long a study takes and how many listeners it needs."""

from analysis.planning.timing import listening_minutes, trials_within

__all__ = ["listening_minutes", "trials_within"]
