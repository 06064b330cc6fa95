"""Settings of the semantic space of tags."""

from typing import Annotated, Literal

from pydantic import Field

from earmap_core.settings.section import Section

MAX_RANK = 1000
MAX_LISTED_WORDS = 300

Weighting = Literal["counts", "plain", "adjectives"]
MoodWeighting = Literal["auto", "presence", "plain", "counts"]
Rank = Annotated[int, Field(ge=1, le=MAX_RANK)]

# Levy & Sandler (2007), Tables 2 and 3.
_EMOTION_WORDS = """
    angry atmospheric beautiful bittersweet calm catchy chill chillout clean cool dark depressing
    downtempo dreamy emotional energetic ethereal experimental fast feelgood fun funky happy
    haunting heavy intense intensity love lovely melancholic melancholy mellow melodic moody nice
    night party pretty psychedelic quiet relax relaxing romantic sad sex sexy silent singalong
    sleep slow smooth soft soothing summer sweet upbeat uplifting
"""
_MOOD_WORDS = """
    calm cheerful dark energetic gloomy intense joyous love nice sad sunny tender tragic whimsical
"""


class SpaceSettings(Section):
    """How `earmap tags space`, `earmap tags query` and `earmap tags moods` work."""

    english_stop_words: bool = Field(
        default=True, description="Leave out common English words such as 'the' and 'and'."
    )
    stop_words: list[str] = Field(default=[], description="Further words to leave out.")
    count_offset: float = Field(
        default=1.0,
        gt=0,
        description="Added to every count, since a tag listed with count 0 was still applied.",
    )
    evaluated_ranks: list[Rank] = Field(
        default=[10, 20, 30, 40, 60, 100, 200, 300],
        max_length=100,
        description="The ranks at which retrieval is measured, besides the full word vectors.",
    )
    weighting: Weighting = Field(
        default="counts",
        description="How words are counted for queries, the emotion map and cluster distances.",
    )
    rank: Rank = Field(default=100, description="The number of dimensions used for queries.")
    word_rank: Rank = Field(
        default=40,
        description="The number of dimensions used for the emotion map and cluster distances.",
    )
    neighbour_min_tracks: int = Field(
        default=10,
        ge=1,
        description="Only words on at least this many tracks are offered as near another word.",
    )
    emotion_words: list[str] = Field(
        default=_EMOTION_WORDS.split(),
        description="The words that may go on the self-organising map.",
    )
    min_tracks: int = Field(
        default=50,
        ge=1,
        description="Emotion words and the default mood words must be on this many tracks.",
    )
    min_share: float = Field(
        default=0.02,
        gt=0,
        le=1,
        description="In a small corpus this share of the tracks is enough; 1 turns that off.",
    )
    map_side: int = Field(
        default=7,
        ge=2,
        le=30,
        description="Cells along a side of the self-organising map; fewer if words are few.",
    )
    mood_words: list[str] = Field(
        default=_MOOD_WORDS.split(), description="The words of the browse-by-mood plane."
    )
    mood_weighting: MoodWeighting = Field(
        default="auto",
        description="How mood words count; auto is presence, or counts if most tracks have most.",
    )
