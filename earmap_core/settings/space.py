"""Settings of the semantic space of tags."""

from earmap_core.settings.section import Section


class SpaceSettings(Section):
    """How `earmap tags space` and `earmap tags moods` work."""
