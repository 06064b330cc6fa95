"""Settings of the clustering of tags."""

from earmap_core.settings.section import Section


class TagSettings(Section):
    """How `earmap tags cluster` filters and clusters tags and ranks songs."""
