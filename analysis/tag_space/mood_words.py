"""Which words go on the emotion map and in the mood plane, and what to tell the user of it."""

from collections.abc import Iterable, Sequence

import pandas as pd

from analysis.tag_space.words import split_words
from earmap_core.errors import EarmapError, name_some

# For corpora that the paper's words miss: other names of musical emotions, among them the nine
# of the Geneva Emotional Music Scale.
_FURTHER_MOODS = """
    aggressive amazement anger angry anxious bittersweet calmness depressing dramatic dreamy eerie
    excited exciting fear fearful happiness happy haunting hopeful joy joyful lonely melancholic
    melancholy mellow mysterious nostalgia nostalgic peaceful peacefulness playful power powerful
    relaxed relaxing romantic sadness scary sentimental serene solemn solemnity tenderness tense
    tension transcendence triumphant uplifting wistful wonder
"""
FURTHER_MOODS = tuple(_FURTHER_MOODS.split())

_FEWEST_MOODS, _MOST_STAND_INS = 3, 14


def single_words(entries: str | Iterable[str]) -> list[str]:
    """A user's list, or text with commas, as distinct words in the corpus's spelling."""
    words = []
    for entry in entries.split(",") if isinstance(entries, str) else entries:
        split = split_words(entry)
        if entry.strip() and len(split) != 1:
            raise EarmapError(
                f"'{entry.strip()}' is not a single word. Tags are split into words, so list "
                "moods and emotions one word at a time, with commas between them."
            )
        words += split
    return list(dict.fromkeys(words))


def common_words(words: Iterable[str], track_counts: pd.Series, needed: int) -> list[str]:
    return [word for word in dict.fromkeys(words) if track_counts.get(word, 0) >= needed]


def far_rarer(track_counts: pd.Series) -> list[str]:
    """Words on under a tenth of the usual number of tracks, which may take over an axis."""
    return list(track_counts.index[track_counts < track_counts.median() / 10])


def choose_moods(
    listed: Sequence[str], track_counts: pd.Series, needed: int, *, may_replace: bool
) -> tuple[list[str], list[str]]:
    """The listed words that are on `needed` tracks, or stand-ins if too few are; and notes."""
    moods = common_words(listed, track_counts, needed)
    if may_replace and len(moods) < _FEWEST_MOODS:
        wider = track_counts[common_words([*listed, *FURTHER_MOODS], track_counts, needed)]
        stand_ins = wider.drop(far_rarer(wider)).nlargest(_MOST_STAND_INS).index
        if len(stand_ins) > len(moods):
            return sorted(stand_ins), [
                f"Too few of the paper's mood words are on {needed} tracks or more, so the "
                "corpus's commonest mood words are used. Choose your own with --moods."
            ]
    notes = []
    if absent := [word for word in listed if word not in track_counts]:
        notes.append(f"Mood words on no track: {name_some(absent, 15)}.")
    if rare := [word for word in listed if word in track_counts and word not in moods]:
        notes.append(
            f"Mood words on fewer than {needed} tracks are left out, since rare words take over "
            f"the plane: {name_some(rare, 15)}. --min-tracks 1 keeps them."
        )
    if outliers := far_rarer(track_counts[moods]):
        notes.append(
            f"Far rarer than the other mood words: {name_some(outliers, 15)}. If the rest are "
            "squeezed together in the plane, leave these out."
        )
    return moods, notes
