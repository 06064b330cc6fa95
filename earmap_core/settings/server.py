"""Settings of the server and its storage."""

from earmap_core.settings.section import Section


class ServerSettings(Section):
    """How `earmap serve` listens and stores."""
