"""A made-up corpus of tags with the proportions of Levy & Sandler's, at any size."""

from pathlib import Path

import numpy as np
import pandas as pd

from earmap_core.settings.space import SpaceSettings

PAPER_TRACKS, PAPER_LABELLED, PAPER_WORDS = 5_722, 1_196, 24_160
TAGS_PER_TRACK, TRACKS_PER_ARTIST, GENRES = 48, 5.4, 14


def write_corpus(path: Path, times: int, *, label_all: bool) -> None:
    """`times` the paper's tracks. As there, a fifth have labels, unless `label_all`."""
    rng = np.random.default_rng(2007)
    track_count = PAPER_TRACKS * times
    artists = np.sort(rng.integers(track_count / TRACKS_PER_ARTIST, size=track_count))
    tracks = np.repeat(np.arange(track_count), rng.geometric(1 / TAGS_PER_TRACK, track_count))
    words = _vocabulary(round(1.05 * PAPER_WORDS * times**0.6))

    def draw_words() -> pd.Series:
        # Zipf's law, starting from a place that is common to all, the genre's or the artist's.
        offsets = (len(words) ** rng.random(len(tracks)) ** 1.3).astype(int) - 1
        starts = [0 * tracks, artists[tracks] % GENRES * 97, artists[tracks] * 23]
        start = np.choose(rng.choice(3, len(tracks), p=[0.65, 0.27, 0.08]), starts)
        return pd.Series(words[(start + offsets) % len(words)])

    tags = draw_words()
    tags = tags.where(rng.random(len(tags)) < 0.55, tags + " " + draw_words())
    labelled = tracks < (track_count if label_all else PAPER_LABELLED * times)
    table = {
        "track_id": tracks,
        "artist": np.where(labelled, np.char.add("artist ", artists.astype(str))[tracks], ""),
        "genre": np.where(
            labelled, np.char.add("genre ", (artists % GENRES).astype(str))[tracks], ""
        ),
        "tag": tags,
        "count": (101 ** rng.random(len(tracks)) ** 2).astype(int) - 1,
    }
    pd.DataFrame(table).drop_duplicates(["track_id", "tag"]).to_csv(path, index=False)


def _vocabulary(size: int) -> np.ndarray:
    """Made-up words, a tenth of them adjectives by their ending, with the mood words among them."""
    letters = str.maketrans("0123456789", "badekilomu")
    words = np.array([f"q{number:03}".translate(letters) for number in range(size)], object)
    words[::10] += "ful"
    settings = SpaceSettings()
    moods = sorted({*settings.mood_words, *settings.emotion_words})
    words[5 : 5 + 3 * len(moods) : 3] = moods
    return words
