"""Questions that are answered by a choice, a number, a text or a point on a scale."""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from earmap_core.settings.experiment import check_scale_labels
from earmap_core.settings.section import Section
from earmap_core.stimulus_set import StimulusSet
from experiment.refusal import Refusal
from experiment.steps.base import Attempt, ColumnName, Outcome, Step, Texts

MAX_ANSWER_CHARACTERS = 2000

_LARGEST_NUMBER = 1e15
# Spreadsheets and PostgreSQL cannot hold these.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_OWN_SETTINGS = {
    "choice": {"options", "labels"},
    "number": {"min", "max"},
    "scale": {"points", "labels"},
    "text": set(),
}


class Question(Section):
    name: ColumnName
    text: str = Field(min_length=1)
    type: Literal["choice", "number", "scale", "text"]
    required: bool = True
    options: list[str] = Field(default=[])
    labels: list[str] = Field(default=[])
    min: float = -_LARGEST_NUMBER
    max: float = _LARGEST_NUMBER
    points: int = Field(default=5, ge=2, le=11)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        common = {"name", "text", "type", "required"}
        if stray := self.model_fields_set - common - _OWN_SETTINGS[self.type]:
            raise ValueError(f"A {self.type} question has no setting '{min(stray)}'")
        if self.type == "choice" and (not self.options or "" in self.options):
            raise ValueError("A choice needs options, none of them empty")
        if self.type == "choice" and len(self.labels) not in (0, len(self.options)):
            raise ValueError("Give as many labels as options, or none")
        if self.type == "scale":
            check_scale_labels(self.labels, self.points)
        if self.min > self.max:
            raise ValueError("min is greater than max")
        return self

    def read(self, sent: object) -> str | float | None:
        """The answer as it is stored; the page sends text, as a form holds it."""
        typed = _UNPRINTABLE.sub("", "" if sent is None else str(sent))
        if not typed.strip() and not self.required:
            return None
        answer = self._understand(typed)
        if answer is None:
            raise Refusal(400, "invalid", f"{self.name}: the answer is missing or not allowed.")
        return answer

    def _understand(self, typed: str) -> str | float | None:
        if self.type == "text":
            return typed.strip() if 0 < len(typed.strip()) <= MAX_ANSWER_CHARACTERS else None
        if self.type == "choice":
            return typed if typed in self.options else None
        if self.type == "scale":
            return {str(point): point for point in range(1, self.points + 1)}.get(typed)
        try:
            number = float(typed)
        except ValueError:
            return None
        if not self.min <= number <= self.max:
            return None
        return int(number) if number.is_integer() else number


class Questionnaire(Step):
    questions: list[Question] = Field(min_length=1)

    def columns(self) -> list[str]:
        return [question.name for question in self.questions]

    def show(self, attempt: Attempt, stimuli: StimulusSet, texts: Texts) -> dict[str, Any]:
        return {"questions": self.questions, "max_characters": MAX_ANSWER_CHARACTERS}

    def judge(self, sent: Mapping[str, Any], attempt: Attempt) -> Outcome:
        return Outcome(
            answers={each.name: each.read(sent.get(each.name)) for each in self.questions}
        )


STEP = Questionnaire
