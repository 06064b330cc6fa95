"""All features of one sound. Those that go frame by frame share one spectrogram."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.feature_names import FEATURE_LABELS
from analysis.features.attack import attack_times
from analysis.features.chroma import chroma_centroid, collapsed_entropy
from analysis.features.fluctuation import fluctuation
from analysis.features.mfcc import mfcc
from analysis.features.partials import find_partials, irregularity, roughness
from analysis.features.pitch import inharmonicity, pitch
from analysis.features.spectral_shape import brightness, flatness, flux, moments
from analysis.features.spectrogram import Framing, entropy
from analysis.features.waveform import rms, zero_crossings
from earmap_core.arrays import Floats
from earmap_core.audio import to_mono
from earmap_core.errors import EarmapError
from earmap_core.settings.features import FeatureSettings

LOWEST_RATE = 4000

# A frame this far below the loudest has no shape worth measuring. The first two are MIRtoolbox's.
_SILENCE_GATES = {
    0.005: ("centroid", "brightness110", "brightness1500", "spectral_entropy"),
    0.01: (
        "spread",
        "skewness",
        "kurtosis",
        "flatness",
        "pitch",
        "inharmonicity",
        "chroma_centroid",
    ),
}


def sound_features(
    samples: ArrayLike, rate: int, *, settings: FeatureSettings | None = None
) -> dict[str, float]:
    """The 52 acoustic features of one sound, by column name. An undefined one is NaN.

    `samples` is (frames,) or (frames, channels), with full scale at 1, and `rate` is in Hz.
    A silent sound, or one shorter than a frame, has none.
    """
    settings = settings or FeatureSettings()
    mono = _checked_mono(samples, rate)
    frame_s = settings.frame_ms / 1000
    framing = Framing.of(rate, frame_s, frame_s * (1 - settings.overlap))
    features: dict[str, float] = {}
    if len(mono) >= framing.length and mono.any():
        series = _frame_features(mono, framing) | {"attack_time": attack_times(mono, rate)}
        for name, values in series.items():
            features[f"{name}_mean"], features[f"{name}_sd"] = _mean_and_sd(values)
        features["collapsed_entropy"] = collapsed_entropy(mono, rate)
        features |= fluctuation(mono, rate)
    return {name: features.get(name, np.nan) for name in FEATURE_LABELS}


def _checked_mono(samples: ArrayLike, rate: int) -> Floats:
    given = np.asarray(samples)
    if given.dtype.kind != "f" or not np.isfinite(given).all():
        raise EarmapError("Samples must be finite floats, with full scale at 1.")
    if given.ndim not in (1, 2) or (given.ndim == 2 and given.shape[1] > max(len(given), 8)):
        raise EarmapError(f"Samples must be (frames,) or (frames, channels), not {given.shape}.")
    if rate < LOWEST_RATE:
        raise EarmapError(f"Features need a sample rate of {LOWEST_RATE} Hz or more, not {rate}.")
    mono = given if given.ndim == 1 else to_mono(given.astype(np.float32))
    return np.ascontiguousarray(mono, dtype=np.float32)


def _frame_features(mono: Floats, framing: Framing) -> dict[str, Floats]:
    spectrogram = np.vstack(list(framing.magnitudes(mono)))
    highest = float(spectrogram.max())
    blocks = [
        {"rms": rms(frames), "zerocross": zero_crossings(frames, framing.rate)}
        | _spectral_features(spectrogram[block], framing, highest)
        for frames, block in zip(
            framing.frames(mono), framing.blocks(len(spectrogram)), strict=True
        )
    ]
    series = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    levels = np.sqrt(np.einsum("ij,ij->i", spectrogram, spectrogram))
    for gate, names in _SILENCE_GATES.items():
        for name in names:
            series[name][levels < gate * levels.max()] = np.nan
    return series | {"flux": flux(spectrogram)}


def _spectral_features(magnitudes: Floats, framing: Framing, highest: float) -> dict[str, Floats]:
    hz = framing.frequencies_hz
    partials = find_partials(magnitudes, hz, highest)
    pitch_hz = pitch(magnitudes, framing)
    return {
        "pitch": pitch_hz,
        "chroma_centroid": chroma_centroid(magnitudes, framing),
        "roughness": roughness(partials),
        "inharmonicity": inharmonicity(magnitudes, hz, pitch_hz),
        "brightness110": brightness(magnitudes, hz, 110),
        "brightness1500": brightness(magnitudes, hz, 1500),
        **moments(magnitudes, hz),
        "spectral_entropy": entropy(magnitudes),
        "flatness": flatness(magnitudes),
        "irregularity": irregularity(partials),
        **mfcc(magnitudes, framing),
    }


def _mean_and_sd(values: Floats) -> tuple[float, float]:
    defined = values[~np.isnan(values)].astype(float)
    return (
        float(defined.mean()) if len(defined) else np.nan,
        float(defined.std(ddof=1)) if len(defined) > 1 else np.nan,
    )
