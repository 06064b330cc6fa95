"""Settings of the stimulus recipe."""

from earmap_core.settings.section import Section


class StimulusSettings(Section):
    """How `earmap build` makes stimuli and pair files."""
