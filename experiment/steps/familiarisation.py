"""Hearing every sound once, in a random order, to learn how much they differ."""

from typing import Any

from pydantic import Field

from earmap_core.stimulus_set import StimulusSet
from experiment.steps.base import Attempt, Step, Texts


class Familiarisation(Step):
    view = "listening"

    max_sounds: int | None = Field(default=None, ge=1)

    def show(self, attempt: Attempt, stimuli: StimulusSet, texts: Texts) -> dict[str, Any]:
        sounds = [stimulus.sha256 for stimulus in stimuli.stimuli]
        attempt.chance(self.name).shuffle(sounds)
        chosen = sounds[: self.max_sounds]
        return {"sounds": chosen, "must_hear": len(chosen)}


STEP = Familiarisation
