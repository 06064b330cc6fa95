"""The settings of a study, as `study.toml` holds them. Every one has a default."""

from pydantic import Field

from earmap_core.settings.analysis import AnalysisSettings
from earmap_core.settings.experiment import ExperimentSettings
from earmap_core.settings.features import FeatureSettings
from earmap_core.settings.section import Section
from earmap_core.settings.server import ServerSettings
from earmap_core.settings.space import SpaceSettings
from earmap_core.settings.stimuli import StimulusSettings
from earmap_core.settings.tags import TagSettings


class Settings(Section):
    """The study as a whole."""

    title: str = Field(default="", description="Shown to listeners and at the head of reports.")
    seed: int = Field(default=0, ge=0, description="Seeds every random choice that earmap makes.")
    tags: TagSettings = Field(default_factory=TagSettings)
    space: SpaceSettings = Field(default_factory=SpaceSettings)
    stimuli: StimulusSettings = Field(default_factory=StimulusSettings)
    experiment: ExperimentSettings = Field(default_factory=ExperimentSettings)
    server: ServerSettings = Field(default_factory=ServerSettings)
    features: FeatureSettings = Field(default_factory=FeatureSettings)
    analysis: AnalysisSettings = Field(default_factory=AnalysisSettings)
