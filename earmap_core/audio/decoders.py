"""Two decoders behind one interface: libsndfile is the faster, FFmpeg opens everything else."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

import numpy as np
import soundfile

from earmap_core.arrays import Floats
from earmap_core.audio.quiet import quiet_decoders

# After a seek, a lossy decoder gives wrong samples until its state has filled up again.
RUN_UP_S = 0.5
_RUN_UP_S_OF = {
    "MPEG_LAYER_III": RUN_UP_S,
    "MPEG_LAYER_II": RUN_UP_S,
    "OPUS": RUN_UP_S,
    "VORBIS": 0.15,
}


class Decoder(Protocol):
    rate: int
    channels: int
    frames: int

    def read(self, start: int, count: int) -> Floats: ...


class UndecodableError(Exception):
    """This decoder cannot read the file, or cannot be trusted with it."""


class SndfileDecoder:
    def __init__(self, path: Path, closing: ExitStack) -> None:
        mp3_is_whole = _mp3_is_whole(path)
        if mp3_is_whole is False:
            raise UndecodableError("its length is not known")
        if mp3_is_whole or path.suffix.lower() == ".mp3":
            closing.enter_context(quiet_decoders())
        try:
            name = str(path) if os.name == "nt" else os.fsencode(path)
            self._file = closing.enter_context(soundfile.SoundFile(name))
        except (soundfile.SoundFileError, TypeError) as error:
            raise UndecodableError(error) from error
        self.rate, self.channels = self._file.samplerate, self._file.channels
        self.frames = self._file.frames
        if self._file.format == "FLAC":
            self.read(max(self.frames - 1, 0), 1)  # Fails if the file was cut short.

    def read(self, start: int, count: int) -> Floats:
        run_up = min(start, round(_RUN_UP_S_OF.get(self._file.subtype, 0) * self.rate))
        try:
            self._file.seek(start - run_up)
            samples: Floats = self._file.read(run_up + count, dtype=np.float32, always_2d=True)
        except soundfile.SoundFileError as error:
            raise UndecodableError(error) from error
        if len(samples) < run_up + count:
            raise UndecodableError("it ends early")
        return samples[run_up:]


def _mp3_is_whole(path: Path) -> bool | None:
    """Whether an MP3 has a Xing header and all the bytes that it promises; None if not an MP3.

    For any other MP3, libsndfile guesses the length from the first frame and reads no further.
    """
    with path.open("rb") as file:
        head = file.read(10)
        start = 0
        if head.startswith(b"ID3"):
            start = 10 + sum(byte << 7 * place for place, byte in enumerate(head[:5:-1]))
        file.seek(start)
        frame = file.read(64)
        size = file.seek(0, os.SEEK_END) - start
    if not frame.startswith(b"\xff"):
        return False if start else None
    at = max(frame.find(b"Xing"), frame.find(b"Info"))
    has_counts = at > 0 and int.from_bytes(frame[at + 4 : at + 8]) & 3 == 3
    return has_counts and 0.9 * size <= int.from_bytes(frame[at + 12 : at + 16]) <= size
