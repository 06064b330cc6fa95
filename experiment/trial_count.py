"""How many pairs each listener rates."""

from math import comb
from statistics import fmean

from analysis.planning import trials_within
from earmap_core.errors import EarmapError
from earmap_core.settings.experiment import ExperimentSettings
from earmap_core.stimulus_set import StimulusSet


def pairs_per_listener(settings: ExperimentSettings, stimuli: StimulusSet) -> int:
    """The number of different pairs, besides practice, repeated and identical ones."""
    return pairs_in_share(settings, len(stimuli.stimuli), *mean_lengths_s(stimuli))


def mean_lengths_s(stimuli: StimulusSet) -> tuple[float, float]:
    """The mean length of a sound, and the gap in a pair."""
    sound_frames = fmean(stimulus.frames for stimulus in stimuli.stimuli)
    return sound_frames / stimuli.sample_rate, stimuli.gap_frames / stimuli.sample_rate


def pairs_in_share(settings: ExperimentSettings, stimuli: int, sound_s: float, gap_s: float) -> int:
    every_pair = comb(stimuli, 2)
    if settings.minutes_per_listener is None:
        return min(settings.trials_per_listener or every_pair, every_pair)
    trials = trials_within(settings.minutes_per_listener, sound_s, gap_s)
    pairs = trials - settings.practice_trials - settings.repeated_pairs - settings.identical_pairs
    if pairs < 1:
        raise EarmapError(
            f"{settings.minutes_per_listener:g} minutes leave no time for a pair after practice "
            "and checks. Raise experiment.minutes_per_listener in study.toml, or --minutes."
        )
    return min(pairs, every_pair)
