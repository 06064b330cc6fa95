"""Drawing one listener's trials: which pairs, which sound first, and in what order.

Stimuli are numbered from 0. `coverage[a, b]` counts the earlier listeners who rated the pair with
`a` first, or who are still expected to.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from earmap_core.arrays import Integers
from experiment.pair_choice import Pair, choose_pairs

Kind = Literal["practice", "main", "repeat", "identical"]

_SWEEPS = 300


@dataclass(frozen=True)
class DrawnTrial:
    a: int
    b: int
    kind: Kind


def draw_trials(
    coverage: Integers,
    *,
    seed: int | Sequence[int],
    pairs: int | None = None,
    practice: int = 0,
    repeats: int = 0,
    identical: int = 0,
) -> list[DrawnTrial]:
    """One listener's trials in order, practice first. `coverage` is [stimuli, stimuli].

    `pairs` is the number of main trials; None, or more than there are, means every pair. There is
    at most one repeat a pair and one identical pair a stimulus.
    """
    generator = np.random.default_rng(seed)
    chance = random.Random(int(generator.integers(2**63)))  # far quicker for single draws
    stimuli = len(coverage)
    chosen = choose_pairs(coverage + coverage.T, pairs, generator)
    trials = [DrawnTrial(a, b, "main") for a, b in _balance_first_sound(chosen, coverage, chance)]
    for sound in chance.sample(range(stimuli), min(identical, stimuli)):
        trials.append(DrawnTrial(sound, sound, "identical"))
    chance.shuffle(trials)
    _separate_sounds(trials, chance)
    _insert_repeats(trials, repeats, chance)
    _separate_sounds(trials, chance)  # among few sounds, a repeat may have found no free place
    trials = _mark_repeats(trials)
    return _practice_before(trials[0], practice, stimuli, chance) + trials


def _balance_first_sound(
    pairs: list[Pair], coverage: Integers, chance: random.Random
) -> list[Pair]:
    """Direct the pairs along trails, which leave each sound as often as they enter it.

    Where it has a choice, a trail takes the order that earlier listeners have heard less.
    """
    lacking = coverage.T - coverage
    exits: dict[int, list[tuple[int, int]]] = {}
    for a, b in chance.sample(pairs, len(pairs)):
        wish = int(lacking[a, b])
        exits.setdefault(a, []).append((wish, b))
        exits.setdefault(b, []).append((-wish, a))
    for ways in exits.values():
        ways.sort(key=lambda way: way[0])
    unused = {sound: {b: wish for wish, b in ways} for sound, ways in exits.items()}

    def walk(sound: int) -> list[Pair]:
        trail, granted = [], 0
        while unused[sound]:
            following, wish = unused[sound].popitem()
            del unused[following][sound]
            trail.append((sound, following))
            granted += wish
            sound = following
        return trail if granted >= 0 else [(b, a) for a, b in trail]

    starts = sorted(unused, key=lambda sound: -sum(unused[sound].values()))
    # A trail from a sound with an odd number of pairs ends at another such sound; the rest close.
    directed = [pair for sound in starts if len(unused[sound]) % 2 for pair in walk(sound)]
    return directed + [pair for sound in starts for pair in walk(sound)]


def _share_a_sound(first: DrawnTrial, second: DrawnTrial) -> bool:
    return first.a in (second.a, second.b) or first.b in (second.a, second.b)


def _separate_sounds(trials: list[DrawnTrial], chance: random.Random) -> None:
    """Reverse stretches of the list until no neighbours share a sound, or it seems impossible."""

    def clash(left: int, right: int) -> bool:
        return left >= 0 and right < len(trials) and _share_a_sound(trials[left], trials[right])

    # A cut lies just before the trial of that number. Reversal changes only the two end cuts.
    for _ in range(_SWEEPS):
        clashes = [cut for cut in range(1, len(trials)) if clash(cut - 1, cut)]
        if not clashes:
            return
        for cut in clashes:
            for _ in range(8):
                if not clash(cut - 1, cut):
                    break
                other = chance.randint(max(cut - 50, 0), min(cut + 50, len(trials)))
                start, stop = sorted((cut, other))
                before = clash(start - 1, start) + clash(stop - 1, stop)
                if stop - start > 1 and clash(start - 1, stop - 1) + clash(start, stop) <= before:
                    trials[start:stop] = trials[start:stop][::-1]


def _insert_repeats(trials: list[DrawnTrial], count: int, chance: random.Random) -> None:
    """Play early pairs again late, when the first answer is no longer remembered."""
    main = [trial for trial in trials if trial.kind == "main"]
    early = main[: max(len(main) // 3, count)]
    for original in chance.sample(early, min(count, len(early))):
        after = trials.index(original) + 1
        places = list(range(after, len(trials) + 1))
        chance.shuffle(places)
        far = after + len(trials) // 3
        best = min(
            places,
            key=lambda place: (
                sum(_share_a_sound(original, near) for near in trials[place - 1 : place + 1]),
                place < far,
            ),
        )
        trials.insert(best, original)


def _mark_repeats(trials: list[DrawnTrial]) -> list[DrawnTrial]:
    first_place = {trial: place for place, trial in reversed(list(enumerate(trials)))}
    return [
        trial if first_place[trial] == place else DrawnTrial(trial.a, trial.b, "repeat")
        for place, trial in enumerate(trials)
    ]


def _practice_before(
    following: DrawnTrial, count: int, stimuli: int, chance: random.Random
) -> list[DrawnTrial]:
    """Practice pairs that use as many different sounds as they can, drawn last to first."""
    uses = [0] * stimuli
    practice = []
    for _ in range(count):
        sounds = chance.sample(range(stimuli), stimuli)
        sounds.sort(key=lambda sound: (sound in (following.a, following.b), uses[sound]))
        following = DrawnTrial(sounds[0], sounds[1], "practice")
        uses[following.a] += 1
        uses[following.b] += 1
        practice.append(following)
    return practice[::-1]
