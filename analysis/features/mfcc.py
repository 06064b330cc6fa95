"""Mel-frequency cepstral coefficients on Slaney's 40 bands, from magnitudes, as in MIRtoolbox."""

from functools import lru_cache

import librosa
import numpy as np
from scipy import fft

from analysis.features.spectrogram import Framing
from earmap_core.arrays import Floats

COEFFICIENTS = 7

_LOWEST_HZ, _HIGHEST_HZ = 133.3333, 6853.84


def mfcc(magnitudes: Floats, framing: Framing) -> dict[str, Floats]:
    """Coefficients 1 to 7. The level term, 0, is left out, so gain has no effect."""
    bands = magnitudes @ _mel_bands(framing).T
    levels = np.log10(bands + 2e-16)
    levels[~bands.any(axis=1)] = np.nan
    cepstra = fft.dct(levels, norm="ortho")
    return {f"mfcc{number}": cepstra[:, number] for number in range(1, COEFFICIENTS + 1)}


@lru_cache(maxsize=8)
def _mel_bands(framing: Framing) -> Floats:
    bands: Floats = librosa.filters.mel(
        sr=framing.rate,
        n_fft=framing.fft_size,
        n_mels=40,
        fmin=_LOWEST_HZ,
        fmax=min(_HIGHEST_HZ, framing.rate / 2),
    )
    return bands
