"""Settings of the listener's protocol."""

from typing import Any, Self

from pydantic import Field, model_validator

from earmap_core.settings.section import Section

LANGUAGES = ["en", "de", "es", "fi", "fr"]

_WEB_ADDRESS = r"^(https?://\S+)?$"


def check_scale_labels(labels: list[str], points: int) -> None:
    if labels and (len(labels) < 2 or (points - 1) % (len(labels) - 1)):
        raise ValueError(
            f"{len(labels)} labels cannot be spread evenly over {points} points. "
            "Give one for each end, or one for each point"
        )


class ExperimentSettings(Section):
    """What listeners see, hear and answer."""

    language: str = Field(
        default="en",
        pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})?$",
        description="Language of the pages: en, de, es, fi, fr, or another with your own texts.",
    )
    consent: str = Field(
        default="", description="Markdown that a listener must agree to before anything is stored."
    )
    instructions: str = Field(
        default="", description="Markdown shown before the practice; empty gives the standard text."
    )
    debrief: str = Field(default="", description="Markdown shown on the last page.")
    question: str = Field(
        default="", description="Asked of every pair; empty asks how similar the two sounds are."
    )
    scale_points: int = Field(
        default=9,
        ge=2,
        le=1001,
        description="Points of the scale, from 1 (least similar); more than 11 give a slider.",
    )
    scale_labels: list[str] = Field(
        default=[],
        description="Labels from least to most similar, spread evenly; empty labels the two ends.",
    )
    practice_trials: int = Field(
        default=3, ge=0, le=100, description="Practice pairs, which never enter the analysis."
    )
    trials_per_listener: int | None = Field(
        default=None,
        ge=1,
        description="Different pairs for each listener, besides practice and checks; unset is all.",
    )
    minutes_per_listener: float | None = Field(
        default=None,
        gt=0,
        le=1440,
        description="Gives each listener the share of the pairs that fits in this many minutes.",
    )
    dropout_minutes: float = Field(
        default=30,
        gt=0,
        le=525_600,
        description="After this long without an answer, a listener's pairs are offered to others.",
    )
    repeated_pairs: int = Field(
        default=0, ge=0, le=500, description="Pairs played a second time, to check consistency."
    )
    identical_pairs: int = Field(
        default=0, ge=0, le=500, description="Sounds paired with themselves, to check attention."
    )
    max_replays: int | None = Field(
        default=None, ge=0, description="How often a pair may be played again; unset is no limit."
    )
    pause_ms: int = Field(
        default=800, ge=0, le=60_000, description="Silence between a rating and the next pair."
    )
    break_every: int | None = Field(
        default=None, ge=1, description="Offers a break after every so many pairs."
    )
    code_parameter: str = Field(
        default="code",
        min_length=1,
        description="The part of the link that holds the participant code, such as PROLIFIC_PID.",
    )
    completion_code: str = Field(
        default="", description="Shown once the server has all of a listener's answers."
    )
    completion_url: str = Field(
        default="",
        pattern=_WEB_ADDRESS,
        description="The https:// address to go to at the end; {code} is the participant code.",
    )
    screened_out_url: str = Field(
        default="",
        pattern=_WEB_ADDRESS,
        description="The https:// address offered after a failed check, likewise with {code}.",
    )
    # Each kind of step declares and checks its own settings, in experiment/steps.
    before: list[dict[str, Any]] = Field(
        default=[], description='Steps before the instructions, such as [{kind = "volume"}].'
    )
    after: list[dict[str, Any]] = Field(
        default=[], description='Steps after the last pair, such as [{kind = "background"}].'
    )
    texts: dict[str, str] = Field(
        default={}, description='Replaces texts of the pages by name, such as {next = "Go on"}.'
    )

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        check_scale_labels(self.scale_labels, self.scale_points)
        if self.trials_per_listener and self.minutes_per_listener:
            raise ValueError("Set trials_per_listener or minutes_per_listener, not both")
        if self.language.split("-")[0] not in LANGUAGES and not self.texts:
            raise ValueError(
                f"There are no texts in the language '{self.language}'. "
                f"Choose from {', '.join(LANGUAGES)}, or give your own in experiment.texts"
            )
        return self
