"""Slices for a whole set: each stimulus gets its songs, and no stretch of a song is used twice.

Work goes in rounds. In each, every stimulus says what it still needs, songs are cut side by side,
and the results are accepted in a fixed order. So the outcome does not depend on the workers.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import cycle, islice
from math import ceil
from pathlib import Path

import numpy as np

from earmap_core.arrays import Floats
from earmap_core.audio import open_audio
from earmap_core.errors import EarmapError
from earmap_core.progress import track
from earmap_core.settings.stimuli import StimulusSettings
from stimuli_builder.splicing.recordings import MAX_LAG_S, find_copies, fingerprint
from stimuli_builder.splicing.slicing import Slice, Stretch, draw_slice, is_free
from stimuli_builder.splicing.splice import spliced_frames


@dataclass(frozen=True)
class Gathered:
    """Each stimulus's slices with their songs, and for each song the first with the same audio."""

    slices: dict[str, list[tuple[Path, Slice]]]
    recording_of: dict[Path, Path]
    notes: list[str]


def stimulus_rng(seed: int, name: str, *more: int) -> np.random.Generator:
    """A stream of its own for each stimulus, so that adding one does not reshuffle the others."""
    return np.random.default_rng(
        [seed, int.from_bytes(hashlib.sha256(name.encode()).digest()), *more]
    )


def gather_slices(
    songs: Mapping[str, Sequence[Path]], settings: StimulusSettings, seed: int, pool: Executor
) -> Gathered:
    """Cut slices from each stimulus's songs, which are given best first."""
    needs = [_Need(name, list(ranked), settings, seed) for name, ranked in songs.items()]
    ledger = _Ledger()
    while requests := _requests_by_song(needs):
        jobs = {
            song: pool.submit(_cut_song, song, wanted, ledger.used(song), song not in ledger.prints)
            for song, wanted in requests.items()
        }
        cuts = {
            song: job.result() for song, job in track(jobs.items(), "Cutting slices", len(jobs))
        }
        ledger.meet({song: cut.print for song, cut in cuts.items() if cut.print is not None})
        for song, cut in cuts.items():
            for request, piece in zip(requests[song], cut.slices, strict=True):
                if piece is None:
                    request.need.give_up(song, cut.fault)
                # Only a copy of the song, cut in the same round, can have taken the stretch.
                elif ledger.claim(song, piece.stretch):
                    request.need.slices.append((song, piece))
    notes = dict.fromkeys(note for need in needs for note in need.notes)
    return Gathered(
        {need.name: need.slices_by_rank() for need in needs},
        ledger.recording_of,
        [*notes, *ledger.notes()],
    )


@dataclass
class _Need:
    """One stimulus's progress."""

    name: str
    ranked: list[Path]
    settings: StimulusSettings
    seed: int
    slices: list[tuple[Path, Slice]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unreadable: dict[Path, str] = field(default_factory=dict)
    spent: set[Path] = field(default_factory=set)
    requests: int = 0

    def next_songs(self) -> list[Path]:
        """One slice from each top song; then further ones, until the stimulus is long enough."""
        settings = self.settings
        cut = [song for song, _ in self.slices]
        usable = [s for s in self.ranked if s not in self.spent and s not in self.unreadable]
        fresh = [song for song in usable if song not in cut]
        if top := fresh[: max(settings.songs_per_stimulus - len(set(cut)), 0)]:
            return top
        lengths = [len(piece.samples) for _, piece in self.slices]
        lacking = settings.frames(settings.duration_ms) - spliced_frames(lengths, settings)
        if lacking <= 0:
            return []
        again = sorted((song for song in usable if song in cut), key=cut.count) or fresh
        if not again:
            return self._widen()
        count = ceil(lacking / settings.frames(settings.slice_max_ms - settings.overlap_ms))
        return list(islice(cycle(again), count))

    def give_up(self, song: Path, fault: str | None) -> None:
        if fault:
            self.unreadable[song] = fault
            self.notes.append(f"{fault} The next song in rank, if any, took its place.")
            return
        self.spent.add(song)
        if all(song != other for other, _ in self.slices):
            self.notes.append(
                f"{song} is silent, too short or used up where it was tried for '{self.name}'. "
                "The next song in rank, if any, took its place."
            )

    def slices_by_rank(self) -> list[tuple[Path, Slice]]:
        return sorted(self.slices, key=lambda each: self.ranked.index(each[0]))

    def _widen(self) -> list[Path]:
        if not self.settings.song_margin or not self.spent:
            causes = [*self.unreadable.values()][:3]
            causes += [
                f"{s} is silent, too short or used up." for s in self.ranked if s in self.spent
            ][:3]
            raise EarmapError(
                f"The songs of '{self.name}' do not hold enough sound for a stimulus of "
                f"{self.settings.duration_ms:g} ms. Give it more or longer songs; for finished "
                "sounds, use --ready.\n" + "\n".join(causes)
            )
        self.settings = self.settings.model_copy(update={"song_margin": 0.0})
        self.spent.clear()
        self.notes = [
            note for note in self.notes if note.startswith(tuple(self.unreadable.values()))
        ]
        self.notes.append(
            f"The middles of the songs of '{self.name}' held too little, so their ends were used."
        )
        return self.next_songs()


@dataclass(frozen=True)
class _Request:
    need: _Need
    rng: np.random.Generator


def _requests_by_song(needs: Sequence[_Need]) -> dict[Path, list[_Request]]:
    requests = defaultdict(list)
    for need in needs:
        for song in need.next_songs():
            need.requests += 1
            requests[song].append(_Request(need, stimulus_rng(need.seed, need.name, need.requests)))
    return requests


@dataclass(frozen=True)
class _Cut:
    slices: Sequence[Slice | None]
    print: Floats | None = None
    fault: str | None = None


def _cut_song(song: Path, requests: Sequence[_Request], used: list[Stretch], is_new: bool) -> _Cut:
    slices = []
    try:
        with open_audio(song) as file:
            song_print = fingerprint(file) if is_new else None
            for request in requests:
                slices.append(piece := draw_slice(file, used, request.need.settings, request.rng))
                if piece:
                    used.append(piece.stretch)
    except EarmapError as error:
        return _Cut([None] * len(requests), fault=str(error))
    return _Cut(slices, song_print)


class _Ledger:
    """The stretches that are taken, by recording rather than by file."""

    def __init__(self) -> None:
        self.prints: dict[Path, Floats] = {}
        self.recording_of: dict[Path, Path] = {}
        self._taken: dict[Path, list[tuple[Path, Stretch]]] = defaultdict(list)

    def meet(self, prints: Mapping[Path, Floats]) -> None:
        copies = find_copies(self.prints, prints)
        self.prints.update(prints)
        for song in prints:
            self.recording_of[song] = self.recording_of[copies[song]] if song in copies else song

    def used(self, song: Path) -> list[Stretch]:
        return [
            (start, end) if taker == song else (start - MAX_LAG_S, end + MAX_LAG_S)
            for taker, (start, end) in self._taken[self.recording_of.get(song, song)]
        ]

    def claim(self, song: Path, stretch: Stretch) -> bool:
        free = is_free(stretch, self.used(song))
        if free:
            self._taken[self.recording_of[song]].append((song, stretch))
        return free

    def notes(self) -> list[str]:
        return [
            f"{song} holds the same recording as {first}, so they share no stretch."
            for song, first in self.recording_of.items()
            if song != first
        ]
