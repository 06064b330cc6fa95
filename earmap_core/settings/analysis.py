"""Settings of the analysis."""

from earmap_core.settings.section import Section


class AnalysisSettings(Section):
    """How `earmap analyse` treats the ratings."""
