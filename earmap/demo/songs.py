"""Short synthesised songs in eight styles. Key, tempo, chords, tune and tone vary within each."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from earmap.demo import instruments as band
from earmap.demo.instruments import RATE, Instrument, drum, note
from earmap_core.arrays import Floats
from earmap_core.audio import wav_bytes

# One more than a stimulus takes by default, so that each is made of one style.
SONGS_PER_STYLE = 26
_SONGS_PER_ARTIST = 7
_LENGTH_S = 5.0
_STEPS_PER_BAR = 8
_MAJOR, _MINOR = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10)
_CHORDS = (0, 3, 4, 5)


@dataclass(frozen=True)
class DemoSong:
    track_id: str
    artist: str
    title: str
    style: str
    path: Path


@dataclass(frozen=True)
class Part:
    """`rhythm` has a sign for each eighth note of a bar: `x` plays, `?` may play, `.` rests."""

    instrument: Instrument | str
    rhythm: str
    gain: float
    pitch: int = 60
    plays: Literal["root", "chord", "tune"] = "root"


@dataclass(frozen=True)
class Style:
    beats_per_minute: int
    scale: tuple[int, ...]
    parts: list[Part]


_ROCK_BEAT = [Part("kick", "x..?x?..", 0.9), Part("snare", "..x...x?", 0.7)]
STYLES = {
    "piano": Style(84, _MINOR, [
        Part(band.PIANO, "x...x...", 0.4, 48, "chord"),
        Part(band.PIANO, "x?x?x?x?", 0.8, 60, "tune"),
    ]),
    "strings": Style(80, _MINOR, [
        Part(band.STRINGS, "x..x..x.", 0.5, 48, "chord"),
        Part(band.STRINGS, "x.?.x.?.", 0.5, 60, "tune"),
    ]),
    "bells": Style(104, _MAJOR, [
        Part(band.BELL, "x...x...", 0.3, 72, "chord"),
        Part(band.BELL, "x?xxx?x?", 0.8, 84, "tune"),
    ]),
    "folk": Style(108, _MAJOR, [
        Part(band.GUITAR, "x.xx.xx?", 0.6, 48, "chord"),
        Part(band.FLUTE, "x.?.x.?.", 0.3, 72, "tune"),
    ]),
    "rock": Style(140, _MINOR, [
        Part(band.POWER_CHORD, "xxxxxxxx", 0.4, 36),
        Part(band.POWER_CHORD, "x.?x.?x.", 0.2, 48, "tune"),
        Part("hat", "x?x?x?x?", 0.25),
        *_ROCK_BEAT,
    ]),
    "dance": Style(128, _MINOR, [
        Part(band.SYNTH, "xxxxxxxx", 0.35, 60, "tune"),
        Part(band.SYNTH, ".x.x.x.x", 0.4, 36),
        Part("kick", "x.x.x.x.", 1.0),
        Part("hat", "?x?x?x?x", 0.5),
    ]),
    "funk": Style(112, _MAJOR, [
        Part(band.BRASS, "x.?x.x?x", 0.5, 60, "chord"),
        Part(band.BASS, "x?.xx.?x", 0.5, 36, "tune"),
        Part("snare", "..x...x.", 0.3),
    ]),
    "marimba": Style(132, _MAJOR, [
        Part(band.MARIMBA, "xx?xx?xx", 0.8, 60, "tune"),
        Part(band.MARIMBA, "x..x..x.", 0.6, 48),
        Part("bongo", ".?x?.?xx", 0.5),
    ]),
}  # fmt: skip


def write_songs(folder: Path, seed: int) -> list[DemoSong]:
    """Write each song as `<track_id>.wav`. The same seed gives the same songs."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(seed)
    songs = []
    for name, style in STYLES.items():
        for index in range(SONGS_PER_STYLE):
            track_id = f"{name}-{index + 1:02}"
            artist = f"Synthetic {name} band {index // _SONGS_PER_ARTIST + 1}"
            title = f"Synthesised {name} song {index + 1}"
            songs.append(DemoSong(track_id, artist, title, name, folder / f"{track_id}.wav"))
            songs[-1].path.write_bytes(wav_bytes(_compose(style, rng), RATE))
    note.cache_clear()
    return songs


def _compose(style: Style, rng: np.random.Generator) -> Floats:
    step_s = 30 / (style.beats_per_minute * rng.uniform(0.88, 1.12))
    steps = int(_LENGTH_S / step_s)
    key = int(rng.integers(-3, 5))
    chords = np.repeat(rng.choice(_CHORDS, steps), _STEPS_PER_BAR).tolist()
    song = np.zeros(round(_LENGTH_S * RATE), np.float32)
    for part in style.parts:
        balance = part.gain * rng.uniform(0.7, 1.3)
        for step in range(steps):
            sign = part.rhythm[step % _STEPS_PER_BAR]
            if sign == "x" or (sign == "?" and rng.random() < 0.5):
                for strum, sound in enumerate(_sounds(part, style, key, chords[step], rng)):
                    room = song[round((step * step_s + 0.008 * strum) * RATE) :][: len(sound)]
                    room += sound[: len(room)] * (balance * rng.uniform(0.7, 1))
    return _mastered(song, rng)


def _sounds(
    part: Part, style: Style, key: int, chord: int, rng: np.random.Generator
) -> list[Floats]:
    if isinstance(part.instrument, str):
        return [drum(part.instrument)]
    above = {"root": [0], "chord": [0, 2, 4], "tune": [(0, 2, 4, 7, 1, 4)[rng.integers(6)]]}
    degrees = [(chord + each) % 7 for each in above[part.plays]]
    return [note(part.instrument, part.pitch + key + style.scale[degree]) for degree in degrees]


def _mastered(song: Floats, rng: np.random.Generator) -> Floats:
    """A tone and a room of its own, a fade-out, and a safe peak."""
    song[1:] += rng.uniform(-0.5, 0.8) * song[:-1]
    for delay in rng.integers(RATE // 40, RATE // 6, 2):
        song[delay:] += rng.uniform(0.05, 0.2) * song[:-delay]
    song[-RATE // 2 :] *= np.linspace(1, 0, RATE // 2)
    mastered: Floats = song * (0.7 / np.abs(song).max())
    return mastered
