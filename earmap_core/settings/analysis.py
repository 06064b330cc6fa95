"""Settings of the analysis."""

from typing import Literal

from pydantic import Field

from earmap_core.settings.section import Section


class AnalysisSettings(Section):
    """How `earmap analyse` treats the ratings."""

    level: Literal["ratio", "interval", "ordinal"] = Field(
        default="ratio",
        description="What the map keeps of the dissimilarities: ratio, interval or ordinal.",
    )
    estimate: Literal["auto", "mean", "model"] = Field(
        default="auto",
        description="The dissimilarity matrix: mean, model, or auto, which is the plain mean "
        "for a complete design and the model for an incomplete one.",
    )
    permutations: int | None = Field(
        default=None,
        ge=99,
        le=100_000,
        description="Shuffles for the test of the map's structure; unset suits the study's size.",
    )
    bootstraps: int | None = Field(
        default=None,
        ge=100,
        le=100_000,
        description="Resamplings for the confidence regions; unset suits the study's size.",
    )
    min_reliability: float = Field(
        default=0.7,
        ge=0,
        le=1,
        description="Below this reliability the report says that the map is not to be trusted.",
    )
    min_agreement: float = Field(
        default=0.1,
        ge=-1,
        le=1,
        description="Flag a listener whose ratings correlate less than this with the others'.",
    )
    max_repeat_error: float = Field(
        default=0.3,
        gt=0,
        le=1,
        description="Flag a listener whose repeated ratings differ by more than this share "
        "of the scale, as a root mean square.",
    )
    max_identical_missed: float = Field(
        default=0.15,
        ge=0,
        le=1,
        description="Flag a listener who rates more than this share of identical pairs apart.",
    )
    max_same_answer: float = Field(
        default=0.8,
        gt=0,
        le=1,
        description="Flag a listener who gives one answer in more than this share of trials.",
    )
    min_response_ms: int = Field(
        default=200,
        ge=0,
        description="Flag a listener whose median response time is below this.",
    )
