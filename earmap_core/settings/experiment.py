"""Settings of the listener's protocol."""

from earmap_core.settings.section import Section


class ExperimentSettings(Section):
    """What listeners see, hear and answer."""
