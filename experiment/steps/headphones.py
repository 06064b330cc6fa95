"""What both headphone checks share: pick one of three sounds, several times, scored here."""

from abc import abstractmethod
from collections.abc import Mapping
from random import Random
from statistics import median
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field, model_validator

from earmap_core.stimulus_set import StimulusSet
from experiment.refusal import Refusal
from experiment.steps.base import Attempt, Outcome, Step, Texts

if TYPE_CHECKING:
    from earmap_core.arrays import Floats

RATE_HZ = 44_100
EXAMPLE_ANSWER = 2


class HeadphoneCheck(Step):
    """Sound 0 is the example, where there is one; sounds 1 and up are the trials."""

    view = "headphones"
    has_example: ClassVar[bool]
    gap_s: ClassVar[float]

    trials: int = Field(default=6, ge=1, le=50)
    pass_mark: int = Field(ge=1)
    attempts: int = Field(ge=1, le=10)

    @model_validator(mode="after")
    def _check_pass_mark(self) -> Self:
        if self.pass_mark > self.trials:
            raise ValueError(f"pass_mark {self.pass_mark} is more than the {self.trials} trials")
        return self

    @abstractmethod
    def intervals(self, chance: Random) -> "list[Floats]":
        """The answer and the two others: each [frames, 2], the plain sound with an RMS of 1."""

    def attempts_allowed(self) -> int:
        return self.attempts

    def columns(self) -> list[str]:
        return [f"{self.name}_correct", f"{self.name}_attempts"]

    def show(self, attempt: Attempt, stimuli: StimulusSet, texts: Texts) -> dict[str, Any]:
        return {"trials": self.trials, "has_example": self.has_example}

    def answer(self, number: int, attempt: Attempt) -> int:
        return attempt.chance(self.name, number).randint(1, 3) if number else EXAMPLE_ANSWER

    def sound(self, number: int, attempt: Attempt, stimuli: StimulusSet) -> bytes | None:
        import numpy as np

        from earmap_core.audio import wav_bytes

        if not (0 if self.has_example else 1) <= number <= self.trials:
            return None
        chance = attempt.chance(self.name, number, "sound")
        answer, *others = self.intervals(chance)
        chance.shuffle(others)
        others.insert(self.answer(number, attempt) - 1, answer)
        gap = np.zeros((round(self.gap_s * RATE_HZ), 2))
        samples = np.concatenate([others[0], gap, others[1], gap, others[2]])
        # The listener set the volume on the stimuli, so the check is played no louder than they.
        level_db = min(median(each.loudness_lufs for each in stimuli.stimuli), -20) - 6
        return wav_bytes(samples * 10 ** (max(level_db, -50) / 20), RATE_HZ)

    def judge(self, sent: Mapping[str, Any], attempt: Attempt) -> Outcome:
        choices = sent.get("choices")
        if not isinstance(choices, list) or len(choices) != self.trials:
            raise Refusal(400, "invalid", f"choices: give a list of {self.trials}.")
        correct = sum(
            choice == self.answer(number, attempt) for number, choice in enumerate(choices, start=1)
        )
        answers = dict(zip(self.columns(), [correct, attempt.number], strict=True))
        return Outcome(correct >= self.pass_mark, answers)


def ramped(samples: "Floats", ramp_s: float) -> "Floats":
    """Fade [frames, channels] in and out with half a Hann window."""
    import numpy as np

    frames = np.arange(len(samples))
    rise = np.minimum(np.minimum(frames, frames[::-1]) / (ramp_s * RATE_HZ), 1)
    faded: Floats = samples * (np.sin(rise * np.pi / 2) ** 2)[:, None]
    return faded
