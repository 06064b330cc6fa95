"""Decoding with FFmpeg: AAC and ALAC, and files that are cut short or misstate their length."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from earmap_core.arrays import Floats
from earmap_core.audio.decoders import RUN_UP_S, UndecodableError

# A playlist under an audio file's name must not make FFmpeg open other files or addresses.
_OPTIONS = {"format_whitelist": "aac,aiff,au,caf,flac,matroska,mov,mp3,ogg,wav"}


def open_container(path: Path) -> InputContainer:
    return av.open(path, "r", options=_OPTIONS)


class FfmpegDecoder:
    def __init__(self, path: Path, closing: ExitStack) -> None:
        self._path, self._closing = path, closing
        self._rewind()
        first = next(self._decoded(), None)
        if first is None:
            raise UndecodableError("it holds no sound")
        self.rate, self.channels = first.sample_rate, first.layout.nb_channels
        self._time_base = self._stream.time_base or Fraction(1, self.rate)
        self._origin = first.pts or 0
        self.frames = self._count_frames()

    def read(self, start: int, count: int) -> Floats:
        samples = np.zeros((count, self.channels), np.float32)
        to_float = av.AudioResampler("flt")
        for position, frame in self._frames_from(start):
            if position >= start + count:
                break
            if (frame.sample_rate, frame.layout.nb_channels) != (self.rate, self.channels):
                raise UndecodableError("its sample rate or channels change midway")
            if position + frame.samples > start:
                block = to_float.resample(frame)[0].to_ndarray().reshape(-1, self.channels)
                block = block[max(start - position, 0) : start + count - position]
                samples[max(position - start, 0) :][: len(block)] = block
        return samples

    def _count_frames(self) -> int:
        """Where the sound really ends, whatever the header says."""
        last = self._origin
        with suppress(av.FFmpegError):
            for packet in self._container.demux(self._stream):
                last = max(last, packet.pts or last)
        near_end = self._position(last)
        return max((at + frame.samples for at, frame in self._frames_from(near_end)), default=0)

    def _frames_from(self, start: int) -> Iterator[tuple[int, av.AudioFrame]]:
        """Frames and their positions, from somewhat before `start`."""
        seconds = start / self.rate - RUN_UP_S
        try:
            if seconds > 0:
                target = self._origin + int(seconds / self._time_base)
                self._container.seek(target, stream=self._stream)
            else:
                self._rewind()
        except av.FFmpegError:
            self._rewind()
        expected = 0
        for frame in self._decoded():
            stamped = expected if frame.pts is None else self._position(frame.pts)
            # Some containers round their time stamps: follow them only across a real jump.
            position = stamped if abs(stamped - expected) > self.rate / 100 else expected
            yield position, frame
            expected = position + frame.samples

    def _decoded(self) -> Iterator[av.AudioFrame]:
        """A damaged packet is skipped, as a player would; a file cut short just ends."""
        with suppress(av.FFmpegError):
            for packet in self._container.demux(self._stream):
                with suppress(av.FFmpegError):
                    yield from self._stream.decode(packet)

    def _position(self, stamp: int) -> int:
        return round((stamp - self._origin) * self._time_base * self.rate)

    def _rewind(self) -> None:
        # Only a fresh start skips the encoder's padding in every format.
        try:
            container = open_container(self._path)
        except av.FFmpegError as error:
            raise UndecodableError("it is damaged or not an audio file") from error
        self._container = self._closing.enter_context(container)
        if not container.streams.audio:
            raise UndecodableError("it holds no sound")
        self._stream = container.streams.audio[0]
