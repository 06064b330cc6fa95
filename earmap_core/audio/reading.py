"""Reading all or part of an audio file, in any common format."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from earmap_core.arrays import Floats
from earmap_core.audio.decoders import Decoder, SndfileDecoder, UndecodableError
from earmap_core.errors import EarmapError, explain_os_error
from earmap_core.limits import (
    MAX_CHANNELS,
    MAX_DECODED_SAMPLES,
    MAX_SAMPLE_RATE,
    MAX_SONG_S,
    check_limit,
)

# Floating-point files may pass full scale, but not by 200 dB.
_LARGEST_SAMPLE = 1e10


@dataclass(frozen=True)
class AudioInfo:
    rate: int
    channels: int
    frames: int

    @property
    def duration_s(self) -> float:
        return self.frames / self.rate


@dataclass(frozen=True)
class Audio:
    """`samples` is float32 `[frames, channels]`; `rate` is in Hz."""

    samples: Floats
    rate: int


class AudioFile:
    """An open file, from which any stretch can be read without decoding the rest."""

    def __init__(self, path: Path, closing: ExitStack) -> None:
        self.path, self._closing = path, closing
        with self._explaining():
            try:
                self._decoder: Decoder = SndfileDecoder(path, closing)
            except UndecodableError:
                self._fall_back()
        info = self.info
        check_limit(info.rate, MAX_SAMPLE_RATE, of="samples a second", source=path)
        check_limit(info.channels, MAX_CHANNELS, of="channels", source=path)
        check_limit(info.duration_s, MAX_SONG_S, of="seconds of sound", source=path)

    @property
    def info(self) -> AudioInfo:
        return AudioInfo(self._decoder.rate, self._decoder.channels, self._decoder.frames)

    def read(self, start: int, count: int) -> Floats:
        """`count` frames from frame `start`, or as many as there are."""
        with self._explaining():
            try:
                samples = self._read(start, count)
            except UndecodableError:
                self._fall_back()
                samples = self._read(start, count)
            if (
                not -_LARGEST_SAMPLE
                < samples.min(initial=0)
                <= samples.max(initial=0)
                < _LARGEST_SAMPLE
            ):
                raise UndecodableError("some of its samples are infinite or not numbers")
        return samples

    def _read(self, start: int, count: int) -> Floats:
        info = self.info
        count = min(count, info.frames - start)
        if count <= 0:
            return np.zeros((0, info.channels), np.float32)
        check_limit(count * info.channels, MAX_DECODED_SAMPLES, of="samples", source=self.path)
        return self._decoder.read(start, count)

    def _fall_back(self) -> None:
        from earmap_core.audio.ffmpeg import FfmpegDecoder

        self._decoder = FfmpegDecoder(self.path, self._closing)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except UndecodableError as error:
            raise EarmapError(
                f"{self.path} cannot be read: {error}. Replace it, or convert it to WAV."
            ) from error
        except OSError as error:
            raise EarmapError(explain_os_error(error)) from error


@contextmanager
def open_audio(path: Path) -> Iterator[AudioFile]:
    with ExitStack() as closing:
        yield AudioFile(path, closing)


def audio_info(path: Path) -> AudioInfo:
    with open_audio(path) as file:
        return file.info


def read_audio(path: Path, *, start_s: float = 0, duration_s: float | None = None) -> Audio:
    """Decode a file, or the part of it from `start_s`, at its own rate and with its channels."""
    with open_audio(path) as file:
        info = file.info
        count = info.frames if duration_s is None else round(duration_s * info.rate)
        return Audio(file.read(round(start_s * info.rate), count), info.rate)
