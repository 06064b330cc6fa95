"""Section 2.3: the three rules that drop rare, unpopular and long tags."""

from dataclasses import dataclass

import numpy as np

from earmap_core.arrays import Booleans, Floats, Integers
from earmap_core.settings.tags import TagSettings
from earmap_core.tags import TagCorpus


@dataclass(frozen=True)
class FilterStep:
    """One rule, with the numbers of distinct tags that it removed and left."""

    rule: str
    removed: int
    left: int


def filter_tags(corpus: TagCorpus, settings: TagSettings) -> tuple[Integers, list[FilterStep]]:
    """The positions of the tags that pass, most used first, and what each rule did."""
    tracks = np.bincount(corpus.uses["tag"], minlength=len(corpus.tags))
    popularity = tracks.astype(float) if corpus.popularity is None else corpus.popularity
    passing = np.ones(len(corpus.tags), dtype=bool)
    steps = []

    def apply(rule: str, passes: Booleans) -> None:
        removed = int((passing & ~passes).sum())
        passing[~passes] = False
        steps.append(FilterStep(rule, removed, int(passing.sum())))

    rare = "used once" if settings.min_tracks == 2 else f"on under {settings.min_tracks} tracks"
    apply(rare, tracks >= settings.min_tracks)
    if settings.popularity_filter and passing.any():
        rule, least = _least_popularity(popularity[passing], settings.popularity_spares)
        apply(rule, popularity >= least)
    words = np.zeros(len(corpus.tags))
    words[passing] = [len(corpus.tags[tag].split()) for tag in np.flatnonzero(passing)]
    apply(f"of {settings.max_words + 1} or more words", words <= settings.max_words)
    passed = sorted(np.flatnonzero(passing), key=lambda tag: (-tracks[tag], corpus.tags[tag]))
    return np.array(passed, dtype=int), steps


def _least_popularity(popularity: Floats, spared: int) -> tuple[str, float]:
    # Rounding must not put the mean of equal values above them all.
    mean = min(float(popularity.mean()), float(popularity.max()))
    if len(popularity) <= spared:
        return f"below the mean popularity (not applied to {spared} tags or fewer)", 0.0
    if (popularity >= mean).sum() >= spared:
        return f"below the mean popularity of {mean:,.1f}", mean
    least = float(np.sort(popularity)[-spared])
    return f"below popularity {least:,g} (the mean, {mean:,.1f}, would leave too few)", least
