"""Setting a comfortable volume on the study's own sounds, the loudest first."""

from typing import Any

from earmap_core.stimulus_set import StimulusSet
from experiment.steps.base import Attempt, Step, Texts

_SOUNDS = 8


class Volume(Step):
    view = "listening"

    def show(self, attempt: Attempt, stimuli: StimulusSet, texts: Texts) -> dict[str, Any]:
        by_level = sorted(stimuli.stimuli, key=lambda stimulus: -stimulus.loudness_lufs)
        spread = by_level[:: -(-len(by_level) // _SOUNDS)]
        return {"sounds": [stimulus.sha256 for stimulus in spread], "must_hear": 1}


STEP = Volume
