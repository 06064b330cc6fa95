"""How many pairs each listener rates."""

from math import comb
from statistics import fmean

from analysis.planning import trials_within
from earmap_core.errors import EarmapError
from earmap_core.settings.experiment import ExperimentSettings
from earmap_core.stimulus_set import StimulusSet


def pairs_per_listener(settings: ExperimentSettings, stimuli: StimulusSet) -> int:
    """The number of different pairs, besides practice, repeated and identical ones."""
    every_pair = comb(len(stimuli.stimuli), 2)
    if settings.minutes_per_listener is None:
        return min(settings.trials_per_listener or every_pair, every_pair)
    sound_s = fmean(stimulus.frames for stimulus in stimuli.stimuli) / stimuli.sample_rate
    gap_s = stimuli.gap_frames / stimuli.sample_rate
    trials = trials_within(settings.minutes_per_listener, sound_s, gap_s)
    pairs = trials - settings.practice_trials - settings.repeated_pairs - settings.identical_pairs
    if pairs < 1:
        raise EarmapError(
            f"experiment.minutes_per_listener = {settings.minutes_per_listener:g} leaves no time "
            "for a pair after practice and checks. Allow more minutes in study.toml."
        )
    return min(pairs, every_pair)
