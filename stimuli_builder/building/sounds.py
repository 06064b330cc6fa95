"""The sounds of a set before they are levelled, however they were made."""

from dataclasses import dataclass, field
from pathlib import Path

from earmap_core.arrays import Floats


@dataclass(frozen=True)
class PlacedSlice:
    """A slice's times in its song, and its gain and place in the unlevelled stimulus.

    `recording` is the same for all files that hold the same audio.
    """

    song: Path
    recording: Path
    onset_s: float
    start_s: float
    length_s: float
    gain_db: float
    position_s: float
    audible: bool


@dataclass(frozen=True)
class Sound:
    """`samples` is `[frames, channels]`. A sound has either slices or a source file."""

    name: str
    samples: Floats
    slices: list[PlacedSlice] = field(default_factory=list)
    source: Path | None = None


@dataclass(frozen=True)
class Sounds:
    """`inputs` are all the files that the build was given, which it must never replace."""

    sounds: list[Sound]
    inputs: list[Path]
    notes: list[str]
    ranking: Path | None = None
