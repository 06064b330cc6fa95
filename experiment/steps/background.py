"""A ready questionnaire: age, gender, musical training and listening hours, all voluntary."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from earmap_core.stimulus_set import StimulusSet
from experiment.steps.base import Attempt, Outcome, Step, Texts
from experiment.steps.questionnaire import Questionnaire

# Stored under these words in every language.
_GENDERS = ["woman", "man", "other", "undisclosed"]


class Background(Step):
    def columns(self) -> list[str]:
        return self._questionnaire().columns()

    def show(self, attempt: Attempt, stimuli: StimulusSet, texts: Texts) -> dict[str, Any]:
        return self._questionnaire(texts).show(attempt, stimuli, texts)

    def judge(self, sent: Mapping[str, Any], attempt: Attempt) -> Outcome:
        return self._questionnaire().judge(sent, attempt)

    def _questionnaire(self, texts: Texts | None = None) -> Questionnaire:
        words = texts or defaultdict(lambda: "?")
        labels = [words[f"gender_{gender}"] for gender in _GENDERS]
        questions: dict[str, dict[str, Any]] = {
            "age": {"type": "number", "min": 1, "max": 120},
            "gender": {"type": "choice", "options": _GENDERS, "labels": labels},
            "training_years": {"type": "number", "min": 0, "max": 120},
            "listening_hours": {"type": "number", "min": 0, "max": 168},
        }
        tables = [
            {"name": name, "text": words[name], "required": False} | rest
            for name, rest in questions.items()
        ]
        return Questionnaire.model_validate(
            {"kind": self.kind, "name": self.name, "questions": tables}
        )


STEP = Background
