"""What every kind of step has in common."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from pydantic import Field

from earmap_core.settings.section import Section
from earmap_core.stimulus_set import StimulusSet

Texts = Mapping[str, str]
ColumnName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=60)]


@dataclass(frozen=True)
class Attempt:
    """A listener's attempt at a step, counted from 1."""

    number: int
    secret: str

    def chance(self, *purpose: object) -> random.Random:
        """Choices that every server process makes alike and that the page cannot foresee."""
        return random.Random(repr((self.secret, self.number, *purpose)))


@dataclass(frozen=True)
class Outcome:
    """`answers` become columns of the participants' table."""

    passed: bool = True
    answers: dict[str, Any] = field(default_factory=dict)


class Step(Section):
    """A step's fields are its settings. Its module's name is its kind."""

    # Names the step's template and its script: "form", "listening" or "headphones".
    view: ClassVar[str] = "form"

    kind: str
    name: ColumnName
    title: str = ""
    text: str = ""

    def attempts_allowed(self) -> int:
        return 1

    def columns(self) -> list[str]:
        """The names under which `judge` gives answers."""
        return []

    def show(self, attempt: Attempt, stimuli: StimulusSet, texts: Texts) -> dict[str, Any]:
        """What the step's template needs. The listener can read all of it."""
        return {}

    def sound(self, number: int, attempt: Attempt, stimuli: StimulusSet) -> bytes | None:
        """A WAV file that the step makes for this attempt, if it has one of that number."""
        return None

    def judge(self, sent: Mapping[str, Any], attempt: Attempt) -> Outcome:
        """Score what the page sent, or raise a Refusal if it is not an answer to this step."""
        return Outcome()
