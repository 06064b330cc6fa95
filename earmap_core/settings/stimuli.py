"""Settings of the stimulus recipe."""

from typing import Literal, Self

from pydantic import Field, model_validator

from earmap_core.settings.section import Section


class StimulusSettings(Section):
    """How `earmap build` makes stimuli and pair files."""

    songs_per_stimulus: int = Field(
        default=25,
        ge=1,
        le=200,
        description="Top songs that give one slice each; further songs are reserves.",
    )
    song_margin: float = Field(
        default=0.25, ge=0, lt=0.5, description="Share of a song that is left out at each end."
    )
    excerpt_s: float = Field(
        default=5.0,
        gt=0,
        le=60,
        description="Length of the random excerpt that is searched for its strongest onset.",
    )
    excerpt_draws: int = Field(
        default=6,
        ge=1,
        le=100,
        description="Excerpts tried before a song is replaced by the next in rank.",
    )
    lead_in_ms: float = Field(
        default=10.0, ge=0, le=1000, description="How long before the onset a slice starts."
    )
    slice_min_ms: float = Field(default=150.0, ge=20, le=5000, description="Shortest slice.")
    slice_max_ms: float = Field(default=250.0, ge=20, le=5000, description="Longest slice.")
    slice_fade_ms: float = Field(default=50.0, ge=0, description="Fade at each end of a slice.")
    overlap_ms: float = Field(default=100.0, ge=0, description="Overlap of neighbouring slices.")
    duration_ms: float = Field(
        default=1750.0, ge=100, le=60_000, description="Length of a spliced stimulus."
    )
    fade_ms: float = Field(
        default=100.0, ge=0, description="Fade at each end of a spliced stimulus."
    )
    loudness_lufs: float = Field(
        default=-23.0, ge=-50, le=0, description="Loudness that every stimulus is brought to."
    )
    max_peak_dbtp: float = Field(
        default=-1.0,
        ge=-20,
        le=0,
        description="If a true peak would pass this, the whole set is lowered.",
    )
    keep_levels: bool = Field(
        default=False,
        description="Leave finished sounds (--ready) at their own levels, as when matched by ear.",
    )
    gap_ms: float = Field(
        default=600.0, ge=0, le=10_000, description="Silence between the two sounds of a pair."
    )
    pair_files_up_to: int = Field(
        default=40,
        ge=0,
        description="Sets of more stimuli than this get pair files only with --pairs.",
    )
    sample_rate: int = Field(
        default=44_100,
        ge=8000,
        le=96_000,
        description="Sample rate of stimuli and pair files, in Hz.",
    )
    bit_depth: Literal[16, 24] = Field(
        default=16,
        description="Bits a sample, 16 or 24; a set with a very quiet sound always gets 24.",
    )

    @model_validator(mode="after")
    def _lengths_fit(self) -> Self:
        rules = {
            "slice_min_ms must not exceed slice_max_ms": self.slice_min_ms <= self.slice_max_ms,
            "overlap_ms must be at least 10 below slice_min_ms": self.overlap_ms + 10
            <= self.slice_min_ms,
            "lead_in_ms must be below slice_min_ms": self.lead_in_ms < self.slice_min_ms,
            "slice_fade_ms must be at most half of slice_min_ms": 2 * self.slice_fade_ms
            <= self.slice_min_ms,
            "fade_ms must be at most half of duration_ms": 2 * self.fade_ms <= self.duration_ms,
            "excerpt_s must be at least twice slice_max_ms": self.excerpt_s * 500
            >= self.slice_max_ms,
        }
        for rule, holds in rules.items():
            if not holds:
                raise ValueError(rule)
        return self

    def frames(self, milliseconds: float) -> int:
        """A length at the stimuli's sample rate."""
        return round(milliseconds * self.sample_rate / 1000)
