"""What goes into a report."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Self

import pandas as pd
from pydantic import ValidationError

from analysis.explanation import Acoustics, TagLink
from analysis.recipe import Analysis
from earmap_core.errors import EarmapError
from earmap_core.settings import Settings


@dataclass(frozen=True, eq=False)
class Background:
    """What is known besides the ratings. For an outside file that is little or nothing."""

    title: str
    settings: Settings = field(default_factory=Settings)
    sounds: Mapping[str, Path] = field(default_factory=dict)
    """The file of every rated stimulus, or of none."""
    tags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For stimuli that stand for clusters, their tags, most central first."""
    tag_distances: pd.DataFrame | None = None
    procedure: Sequence[str] = ()
    """Sentences for the methods paragraph on how the stimuli were made and rated."""
    notes: Sequence[str] = ()

    def overridden(self, *, title: str | None, seed: int | None, **analysis: str | None) -> Self:
        """With the options that were given in place of the settings."""
        values = self.settings.model_dump()
        values["analysis"] |= {name: value for name, value in analysis.items() if value is not None}
        try:
            settings = Settings.model_validate(values if seed is None else values | {"seed": seed})
        except ValidationError as error:
            fault = error.errors()[0]
            raise EarmapError(
                f"{fault['loc'][-1]} is {fault['input']!r}. {fault['msg']}."
            ) from None
        return replace(self, title=title or self.title, settings=settings)


@dataclass(frozen=True, eq=False)
class Section:
    """The analysis of all ratings, which is number 0, or of one group."""

    number: int
    group: str | None
    analysis: Analysis
    features: pd.DataFrame | None = None
    acoustics: Acoustics | None = None
    tag_link: TagLink | None = None

    @property
    def folder(self) -> PurePosixPath:
        """Where its files go, within the report's folder. The number keeps like names apart."""
        if self.group is None:
            return PurePosixPath()
        safe = re.sub(r"[^\w-]+", "_", self.group)[:40].strip("_")
        return PurePosixPath("groups", f"{self.number:02d}-{safe}".rstrip("-"))


@dataclass(frozen=True, eq=False)
class Contents:
    background: Background
    sections: list[Section]
    by: str | None
    comparisons: pd.DataFrame
    """Of the groups with one another."""
    listeners: pd.DataFrame
    """The checks on everyone who counts, and on those whom the checks excluded."""

    @property
    def whole(self) -> Section:
        return self.sections[0]

    @property
    def groups(self) -> list[Section]:
        return self.sections[1:]

    @property
    def simulated(self) -> bool:
        return self.whole.analysis.ratings.simulated
