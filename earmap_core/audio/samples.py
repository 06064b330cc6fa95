"""Changing the channels, rate and encoding of samples."""

import io
import wave

import numpy as np
import soxr

from earmap_core.arrays import Floats


def to_mono(samples: Floats) -> Floats:
    """`[frames]` from `[frames, channels]`: their mean, in phase if they would cancel."""
    if samples.ndim == 1 or samples.shape[1] == 1:
        return samples.reshape(-1)
    channels = np.ascontiguousarray(samples.T)
    total: Floats = channels.sum(axis=0)
    energies = np.square(channels).sum(axis=1)
    # Unrelated channels add up to the sum of their energies. Half of that means cancellation.
    if np.square(total).sum() < energies.sum() / 2:
        opposed = (channels * channels[energies.argmax()]).sum(axis=1) < 0
        total = channels[~opposed].sum(axis=0) - channels[opposed].sum(axis=0)
    return total / len(channels)


def resample(samples: Floats, from_rate: int, to_rate: int) -> Floats:
    """Resample along the first axis, with no delay."""
    if from_rate == to_rate:
        return samples
    resampled: Floats = soxr.resample(samples, from_rate, to_rate)
    return resampled


def wav_bytes(samples: Floats, rate: int, *, bits: int = 16) -> bytes:
    """A PCM WAV file of 16 or 24 bits with no metadata, from `[frames]` or `[frames, channels]`."""
    full_scale = 2 ** (bits - 1)
    whole = np.rint(samples * full_scale).clip(-full_scale, full_scale - 1)
    if bits == 16:
        frames = whole.astype("<i2").tobytes()
    else:
        frames = whole.astype("<i4").reshape(-1, 1).view(np.uint8)[:, :3].tobytes()
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setnchannels(1 if samples.ndim == 1 else samples.shape[1])
        file.setsampwidth(bits // 8)
        file.setframerate(rate)
        file.writeframes(frames)
    return content.getvalue()
