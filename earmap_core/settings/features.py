"""Settings of the acoustic features."""

from pydantic import Field

from earmap_core.settings.section import Section


class FeatureSettings(Section):
    """How sounds are cut into frames for their acoustic features."""

    frame_ms: float = Field(default=50, ge=20, le=1000, description="The length of a frame.")
    overlap: float = Field(
        default=0.5, ge=0, le=0.9, description="The share of a frame that the next one overlaps."
    )
