from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from experiment.design import draw_trials

seeds = st.integers(0, 2**32)


def nobody(stimuli):
    return np.zeros((stimuli, stimuli), dtype=int)


def heard(trials, stimuli):
    counts = nobody(stimuli)
    for trial in trials:
        counts[trial.a, trial.b] += trial.kind == "main"
    return counts


def enrol(stimuli, listeners, seed, pairs=None, drops_out=lambda listener: False):
    """What each listener who stays has heard: [listener, a, b]."""
    coverage, stayed = nobody(stimuli), []
    for listener in range(listeners):
        own = heard(draw_trials(coverage, seed=[seed, listener], pairs=pairs), stimuli)
        if not drops_out(listener):
            coverage += own
            stayed.append(own)
    return np.array(stayed)


def per_pair(counts):
    return (counts + counts.T)[np.triu_indices(len(counts), 1)]


def clashes(trials):
    return sum(bool({one.a, one.b} & {other.a, other.b}) for one, other in pairwise(trials))


@given(st.integers(2, 25), st.integers(0, 5), st.integers(0, 5), st.integers(0, 5), seeds)
def test_a_complete_design_has_every_pair_once_and_its_checks(n, practice, repeats, same, seed):
    trials = draw_trials(nobody(n), seed=seed, practice=practice, repeats=repeats, identical=same)
    main = [trial for trial in trials if trial.kind == "main"]
    assert sorted(tuple(sorted((t.a, t.b))) for t in main) == list(combinations(range(n), 2))
    assert Counter(trial.kind for trial in trials) == Counter(
        main=len(main), practice=practice, repeat=min(repeats, len(main)), identical=min(same, n)
    )
    assert all(trial.kind == "practice" for trial in trials[:practice])
    for place, trial in enumerate(trials):
        assert (trial.a == trial.b) == (trial.kind == "identical")
        if trial.kind == "repeat":
            assert (trial.a, trial.b, "main") in [(t.a, t.b, t.kind) for t in trials[:place]]


@given(st.integers(5, 25), seeds)
def test_no_sound_is_in_consecutive_trials_from_five_stimuli_up(n, seed):
    assert clashes(draw_trials(nobody(n), seed=seed, practice=3)) == 0


@given(st.integers(7, 60), st.integers(10, 150), seeds)
def test_checks_and_incomplete_designs_keep_sounds_apart_too(n, pairs, seed):
    trials = draw_trials(nobody(n), seed=seed, pairs=pairs, practice=2, repeats=3, identical=3)
    assert clashes(trials) == 0


@given(seeds)
def test_repeats_come_long_after_the_first_hearing(seed):
    trials = draw_trials(nobody(19), seed=seed, repeats=5)
    pairs = [(trial.a, trial.b) for trial in trials]
    lags = [at - pairs.index(pairs[at]) for at, t in enumerate(trials) if t.kind == "repeat"]
    assert min(lags) > 50


@given(st.integers(2, 20), st.integers(1, 6), seeds)
def test_complete_designs_balance_the_first_sound_within_and_across_listeners(n, listeners, seed):
    each = enrol(n, listeners, seed)
    assert np.abs(each.sum(axis=1) - each.sum(axis=2)).max() <= 1
    total = each.sum(axis=0)
    assert np.abs(total - total.T).max() == listeners % 2


@given(st.integers(6, 40), st.integers(5, 60), st.integers(2, 10), seeds)
def test_incomplete_designs_are_even_overlapping_and_connected(n, pairs, listeners, seed):
    pairs = min(pairs, n * (n - 1) // 2)
    each = enrol(n, listeners, seed, pairs)
    for own in each:
        assert per_pair(own).sum() == pairs
        assert per_pair(own).max() == 1
        assert np.ptp((own + own.T).sum(axis=0)) <= 2
        assert np.abs((own - own.T).sum(axis=0)).max() <= 1
    total = each.sum(axis=0)
    assert np.ptp(per_pair(total)) <= 2
    shared = [per_pair(own) @ (per_pair(total - own) > 0) for own in each]
    assert np.mean(shared) >= pairs // 7
    if listeners * pairs >= 1.5 * n:
        assert connected_components(total)[0] == 1


@pytest.mark.parametrize(("n", "pairs"), [(19, 18), (100, 99), (500, 499)])
def test_the_fewest_pairs_that_can_connect_the_stimuli_do(n, pairs):
    assert connected_components(enrol(n, 1, 0, pairs)[0])[0] == 1


def test_later_listeners_fill_in_for_those_who_drop_out():
    total = enrol(30, 60, 1, 50, drops_out=lambda listener: listener % 3 == 1).sum(axis=0)
    assert set(per_pair(total)) == {4, 5}
    assert np.abs(total - total.T).mean() < 1.1  # tossing a coin gives 1.7


def test_the_seed_and_only_the_seed_decides_the_order():
    def draw(seed):
        return draw_trials(nobody(12), seed=seed, pairs=30, practice=2, repeats=2, identical=2)

    assert draw([1, 2]) == draw([1, 2])
    assert draw([1, 2]) != draw([1, 3])
