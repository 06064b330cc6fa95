"""Real listeners on one side, simulated listeners and preview runs on the other."""

from collections.abc import Sequence

from experiment.status import State


def cohort(everyone: Sequence[State], *, simulated: bool) -> list[State]:
    """One side, in order of signing up.

    Pilot runs do not hold the sounds or the scale fixed, so only those like the newest belong.
    """
    if not simulated:
        return [state for state in everyone if state.participant.kind == "real"]
    pilots = [state for state in everyone if state.participant.kind != "real"]
    return [s for s in pilots if s.participant.setup_id == pilots[-1].participant.setup_id]
