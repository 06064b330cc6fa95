"""Invented tags for the demo's songs, shaped like those of a social tagging site."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from earmap.demo.songs import DemoSong
from earmap_core.tables import write_table

# For each style: its genre, its own tags (most used first), and moods it has in common with others.
_VOCABULARY = {
    "piano": (
        "classical",
        "piano, tender, sad, melancholy, gentle, lonely, intimate",
        "calm, slow, love",
    ),
    "strings": (
        "soundtrack",
        "strings, haunting, tragic, violin, cello, gloomy, solemn",
        "slow, dark",
    ),
    "bells": (
        "ambient",
        "bells, dreamy, whimsical, glockenspiel, delicate, ethereal, sleep",
        "calm, sweet",
    ),
    "folk": (
        "folk",
        "acoustic guitar, warm, flute, mellow, 60s, rustic, peaceful",
        "sweet, love, happy",
    ),
    "rock": (
        "rock",
        "electric guitar, angry, loud, aggressive, drums, heavy, 80s",
        "dark, energetic",
    ),
    "dance": (
        "electronic",
        "synthesizer, hypnotic, drum machine, party, 90s, futuristic, intense",
        "energetic, upbeat",
    ),
    "funk": ("funk", "trumpet, groovy, brass, joyous, 70s, trombone, bold", "upbeat, happy"),
    "marimba": ("world", "marimba, sunny, playful, percussion, cheerful, bongos, summer", "happy"),
}
_CHATTER = [
    "seen live",
    "favourites",
    "my playlist",
    "songs to work to",
    "heard on the radio",
    "wow",
]


def write_tags(songs: Sequence[DemoSong], path: Path, seed: int) -> None:
    """Write one row for each song and tag: track_id, artist, title, genre, tag, count."""
    rng = np.random.default_rng(seed)
    rows = [
        (song.track_id, song.artist, song.title, _VOCABULARY[song.style][0], tag, count)
        for song in songs
        for tag, count in _invent_tags(song, rng)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_table(
        pd.DataFrame(rows, columns=["track_id", "artist", "title", "genre", "tag", "count"]), path
    )


def _invent_tags(song: DemoSong, rng: np.random.Generator) -> list[tuple[str, int]]:
    """Tags with counts out of 100, highest first."""
    genre, own, common = _VOCABULARY[song.style]
    everyones = [tag for _, tags, _ in _VOCABULARY.values() for tag in tags.split(", ")]
    # Each is a tag, the chance that the song has it, and its usual share of the votes.
    chances = [
        *((tag, 0.006, 0.03) for tag in everyones),
        *((tag, 0.12, 0.05) for tag in _CHATTER),
        *((tag, 0.45, 0.15) for tag in common.split(", ")),
        *((tag, 0.92**place, 0.8**place) for place, tag in enumerate(own.split(", "))),
        (genre, 0.8, 0.6),
        (f"mixtape {song.track_id}", 0.3, 0.02),
    ]
    votes = {
        tag: share * rng.uniform(0.5, 1.5)
        for tag, chance, share in chances
        if rng.random() < chance
    }
    most = max(votes.values())
    return sorted(
        ((tag, round(100 * each / most)) for tag, each in votes.items()), key=lambda each: -each[1]
    )
