"""A study as its listeners go through it: the sounds, the steps and the number of pairs."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_TRIALS
from earmap_core.settings.experiment import ExperimentSettings
from earmap_core.stimulus_set import Stimulus, StimulusSet, read_stimulus_set
from earmap_core.study import SETTINGS_FILE, Study
from experiment.steps import Step, read_steps
from experiment.trial_count import pairs_per_listener


@dataclass(frozen=True)
class Protocol:
    study: Study
    stimuli: StimulusSet
    pairs: int
    before: list[Step]
    after: list[Step]
    # The pairs dealt to each listener, kept here so that they are read from the database once.
    dealt: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def settings(self) -> ExperimentSettings:
        return self.study.settings.experiment

    @cached_property
    def sounds(self) -> dict[str, Stimulus]:
        """The stimuli by their hashes, which is all that a listener learns of them."""
        return {stimulus.sha256: stimulus for stimulus in self.stimuli.stimuli}

    @cached_property
    def setup(self) -> dict[str, Any]:
        """All that must stay the same for ratings to be pooled."""
        scale = self.settings.model_dump(include={"question", "scale_points", "scale_labels"})
        return describe_stimuli(self.stimuli) | scale

    @cached_property
    def setup_id(self) -> str:
        return _hash(self.setup)

    @cached_property
    def wording(self) -> dict[str, Any]:
        told = {"language", "consent", "instructions", "texts", "before", "after"}
        return self.settings.model_dump(include=told)

    @cached_property
    def wording_id(self) -> str:
        return f"w{_hash(self.wording)[:8]}"  # The letter keeps it text in a spreadsheet.


def _hash(description: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(description, sort_keys=True).encode()).hexdigest()


def describe_stimuli(stimuli: StimulusSet) -> dict[str, Any]:
    return {
        "stimuli": {stimulus.name: stimulus.sha256 for stimulus in stimuli.stimuli},
        "gap_frames": stimuli.gap_frames,
    }


def load_protocol(study: Study) -> Protocol:
    """Read the built stimuli and check the steps in the settings."""
    settings, source = study.settings.experiment, study.folder / SETTINGS_FILE
    before, after = read_steps(settings, source)
    stimuli = read_stimulus_set(study.stimuli_folder)
    if len(stimuli.stimuli) < 2:
        raise EarmapError(f"{study.stimuli_folder} holds no pair. Build at least two stimuli.")
    pairs = pairs_per_listener(settings, stimuli)
    if pairs > MAX_TRIALS:
        raise EarmapError(
            f"Each listener would rate {pairs:,} pairs; earmap takes at most {MAX_TRIALS:,}. "
            f"Set experiment.minutes_per_listener or trials_per_listener in {source}."
        )
    return Protocol(study, stimuli, pairs, before, after)
