"""Stimuli spliced from songs."""

from collections.abc import Mapping
from concurrent.futures import Executor
from pathlib import Path

from earmap_core.audio import quiet_decoders
from earmap_core.errors import name_some
from earmap_core.limits import MAX_SET_S, check_limit
from earmap_core.progress import track
from earmap_core.settings.stimuli import StimulusSettings
from stimuli_builder.building.songs import read_songs
from stimuli_builder.building.sounds import PlacedSlice, Sound, Sounds
from stimuli_builder.building.workers import loading_meter
from stimuli_builder.splicing.gathering import Gathered, gather_slices, stimulus_rng
from stimuli_builder.splicing.splice import splice


def spliced_sounds(
    source: Path,
    settings: StimulusSettings,
    seed: int,
    pool: Executor,
    columns: Mapping[str, str] | None,
) -> Sounds:
    songs = read_songs(source, settings.songs_per_stimulus, columns)
    total_s = len(songs.ranked) * settings.duration_ms / 1000
    check_limit(total_s, MAX_SET_S, of="seconds of stimuli", source=f"A set from {source}")
    with quiet_decoders(), loading_meter():
        gathered = gather_slices(songs.ranked, settings, seed, pool)
    sounds = [
        _splice_one(name, gathered, settings, seed) for name in track(songs.ranked, "Splicing")
    ]
    notes = [*songs.notes, *gathered.notes]
    if few := [s.name for s in sounds if len({each.song for each in s.slices}) < len(s.slices)]:
        notes.append(
            f"Too few songs for one slice each, so some gave several, in: {name_some(few)}."
        )
    inputs = [source, *(song for ranked in songs.ranked.values() for song in ranked)]
    return Sounds(sounds, inputs, notes, source if source.is_file() else None)


def _splice_one(name: str, gathered: Gathered, settings: StimulusSettings, seed: int) -> Sound:
    by_rank = gathered.slices[name]
    shuffled = [by_rank[index] for index in stimulus_rng(seed, name).permutation(len(by_rank))]
    joined = splice([piece.samples for _, piece in shuffled], settings)
    placed = [
        PlacedSlice(
            song=song,
            recording=gathered.recording_of[song],
            onset_s=piece.onset_s,
            start_s=piece.start_s,
            length_s=piece.length_s,
            gain_db=gain_db,
            position_s=position / settings.sample_rate,
            audible=position < len(joined.samples),
        )
        for (song, piece), gain_db, position in zip(
            shuffled, joined.gains_db, joined.positions, strict=True
        )
    ]
    return Sound(name, joined.samples[:, None], placed)
