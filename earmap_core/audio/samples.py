"""Changing the channels, rate and encoding of samples."""

import io
import wave
from typing import BinaryIO

import numpy as np
import soxr

from earmap_core.arrays import Floats


def to_mono(samples: Floats) -> Floats:
    """`[frames]` from `[frames, channels]`: their mean, in phase if they would cancel."""
    if samples.ndim == 1 or samples.shape[1] == 1:
        return samples.reshape(-1)
    count = samples.shape[1]
    total: Floats = samples[:, 0] + samples[:, 1]
    for channel in samples.T[2:]:
        total += channel
    # Unrelated channels add up to the sum of their energies. Half of that means cancellation.
    if np.vdot(total, total) < np.vdot(samples, samples) / 2:
        products = samples.T @ samples
        total = samples @ np.copysign(1, products[products.diagonal().argmax()])
    total /= count
    return total


def resample(samples: Floats, from_rate: int, to_rate: int) -> Floats:
    """Resample along the first axis, with no delay."""
    if from_rate == to_rate:
        return samples
    resampled: Floats = soxr.resample(samples, from_rate, to_rate)
    return resampled


def pcm_bytes(samples: Floats, bits: int) -> bytes:
    """Samples as a WAV file stores them, in 16 or 24 bits."""
    full_scale = 2 ** (bits - 1)
    whole = np.rint(samples * full_scale).clip(-full_scale, full_scale - 1)
    if bits == 16:
        return bytes(whole.astype("<i2").tobytes())
    return bytes(whole.astype("<i4").reshape(-1, 1).view(np.uint8)[:, :3].tobytes())


def write_pcm(target: BinaryIO, pcm: bytes, *, rate: int, channels: int, bits: int) -> None:
    """Write a WAV file with no metadata."""
    with wave.open(target, "wb") as file:
        file.setnchannels(channels)
        file.setsampwidth(bits // 8)
        file.setframerate(rate)
        file.writeframes(pcm)


def wav_bytes(samples: Floats, rate: int, *, bits: int = 16) -> bytes:
    """A PCM WAV file from `[frames]` or `[frames, channels]`."""
    content = io.BytesIO()
    channels = 1 if samples.ndim == 1 else samples.shape[1]
    write_pcm(content, pcm_bytes(samples, bits), rate=rate, channels=channels, bits=bits)
    return content.getvalue()
