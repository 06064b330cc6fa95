"""The tables that say what a spliced set is made of."""

import os
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import pandas as pd

from earmap_core.stimulus_set import StimulusSet
from stimuli_builder.building.sounds import Sound


def slice_table(sounds: Sequence[Sound], manifest: StimulusSet, folder: Path) -> pd.DataFrame:
    """One row a slice, in the order heard. `gain_db` is all the gain from song to stimulus."""
    folder = folder.resolve()
    songs = {each.song for sound in sounds for each in sound.slices}
    written = {song: _written(song, folder) for song in songs}
    rows = [
        (
            sound.name,
            written[each.song],
            round(each.onset_s, 6),
            round(each.start_s, 6),
            round(each.length_s, 6),
            round(each.gain_db + stimulus.gain_db, 3),
            round(each.position_s, 6),
            each.audible,
        )
        for sound, stimulus in zip(sounds, manifest.stimuli, strict=True)
        for each in sound.slices
    ]
    times = ["onset_s", "start_s", "length_s"]
    return pd.DataFrame(
        rows, columns=["stimulus", "source", *times, "gain_db", "position_s", "audible"]
    )


def shared_song_table(sounds: Sequence[Sound]) -> pd.DataFrame:
    """For each pair, how many songs both were cut from, and how many are heard in both."""
    songs = [
        (
            s.name,
            {each.recording for each in s.slices},
            {each.recording for each in s.slices if each.audible},
        )
        for s in sounds
        if s.slices
    ]
    rows = [
        (a, b, len(cut_a & cut_b), len(heard_a & heard_b))
        for (a, cut_a, heard_a), (b, cut_b, heard_b) in combinations(songs, 2)
    ]
    return pd.DataFrame(rows, columns=["a", "b", "shared_songs", "shared_audible_songs"])


def _written(song: Path, folder: Path) -> str:
    """Relative to the table if the song moves with the study, else absolute."""
    path = Path(os.path.relpath(song, folder)) if song.is_relative_to(folder.parent) else song
    return os.fsencode(path.as_posix()).decode("utf-8", "backslashreplace")
