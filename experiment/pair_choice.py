"""Incomplete designs: the share of the pairs that the next listener gets."""

from itertools import combinations

import numpy as np

from earmap_core.arrays import Integers

Pair = tuple[int, int]

# Until every pair has a rating, even coverage alone would give no two listeners a pair in common.
_EVERY_NTH_IS_SHARED = 5


def choose_pairs(
    counts: Integers, wanted: int | None, generator: np.random.Generator
) -> list[Pair]:
    """Distinct pairs, given how often each is covered already (symmetric, [stimuli, stimuli]).

    The sound that this listener has met least is paired, again and again, with the partner that
    best keeps the rated pairs connected, the coverage even and the listener's sounds even.
    """
    stimuli = len(counts)
    if wanted is None or wanted >= stimuli * (stimuli - 1) // 2:
        return list(combinations(range(stimuli), 2))
    cost = counts + np.diag(np.full(stimuli, np.inf))
    fair_share = -(-2 * wanted // stimuli)
    met = np.zeros(stimuli)
    # Below 1, so it only breaks ties: first the sounds that other listeners have met least.
    tie_break = np.argsort(np.lexsort((generator.random(stimuli), counts.sum(axis=0)))) / stimuli
    group = _connected_groups(counts)
    can_share = (counts == 1).any(axis=0)
    shared_due = 0.0
    chosen = []
    for _ in range(wanted):
        shared_due += 1 / _EVERY_NTH_IS_SHARED
        sharing = shared_due >= 1
        a = int(np.argmin(2 * met + tie_break + (sharing & ~can_share)))
        coverage = np.where(cost[a] == 1, -1, cost[a]) if sharing else cost[a]
        crowding = np.maximum(met + 1 - fair_share, 0)
        preference = (met + tie_break + generator.random(stimuli)) / (fair_share + 4)
        joined = group == group[a]
        b = int(np.argmin(coverage + 0.9 * crowding**2 + 0.4 * preference + 0.5 * joined))
        shared_due -= counts[a, b] > 0
        group[group == group[b]] = group[a]
        cost[a, b] = cost[b, a] = np.inf
        met[a] += 1
        met[b] += 1
        chosen.append((a, b))
    return chosen


def _connected_groups(counts: Integers) -> Integers:
    """For each stimulus, the lowest-numbered stimulus that rated pairs connect it to."""
    group = np.full(len(counts), -1)
    for start in range(len(counts)):
        reached = np.array([start])
        while (reached := reached[group[reached] < 0]).size:
            group[reached] = start
            reached = np.flatnonzero(counts[reached].any(axis=0))
    return group
