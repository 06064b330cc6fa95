"""Settings of the clustering of tags."""

from typing import Literal

from pydantic import Field

from earmap_core.limits import MAX_STIMULI
from earmap_core.settings.section import Section

Category = Literal[
    "genre",
    "adjective",
    "noun",
    "artist",
    "locale",
    "personal",
    "instrument",
    "unknown",
    "temporal",
    "form",
    "company",
    "verb",
    "content",
    "expression",
]


class TagSettings(Section):
    """How `earmap tags cluster` filters and clusters tags and ranks songs."""

    min_tracks: int = Field(default=2, ge=1, description="A tag on fewer tracks is dropped.")
    popularity_filter: bool = Field(
        default=True, description="Drop the tags that are less popular than the mean."
    )
    popularity_spares: int = Field(
        default=300,
        ge=0,
        description="The popularity filter leaves at least this many tags, so it spares a small "
        "vocabulary.",
    )
    max_words: int = Field(default=2, ge=1, description="A tag of more words is dropped.")
    categories: list[Category] = Field(
        default=["adjective", "noun", "instrument", "temporal", "verb"],
        min_length=1,
        description="The categories whose tags are clustered.",
    )
    clusters: int = Field(
        default=0,
        ge=0,
        le=MAX_STIMULI,
        description="The number of clusters; 0 leaves it to the hybrid tree cut.",
    )
    min_cluster_size: int = Field(
        default=5, ge=2, description="The fewest tags that the tree cut takes for a cluster."
    )
    deep_split: int = Field(
        default=1,
        ge=0,
        le=4,
        description="How readily the tree cut splits a branch, from 0 (least) to 4.",
    )
    pam: bool = Field(
        default=True, description="Let the tree cut give leftover tags to the nearest cluster."
    )
    ranking: Literal["projection", "printed"] = Field(
        default="projection",
        description="Rank songs by their projection on a cluster's profile, or, for replication "
        "only, by the paper's equation 5 as printed.",
    )
    reserve_songs: int = Field(
        default=25,
        ge=0,
        description="Songs ranked beyond those that a stimulus needs, to replace unusable ones.",
    )
