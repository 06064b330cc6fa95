"""What librosa offers of the 52 features: 28 of them, from one spectrogram and YIN."""

import sys
from pathlib import Path

import librosa
import pandas as pd


def measure(path):
    samples, rate = librosa.load(path, sr=None)
    frames = {"frame_length": int(0.05 * rate), "hop_length": int(0.025 * rate)}
    spectra = abs(
        librosa.stft(samples, n_fft=frames["frame_length"], hop_length=frames["hop_length"])
    )
    mel = librosa.feature.melspectrogram(S=spectra**2, sr=rate, n_mels=40)
    series = [
        librosa.feature.rms(y=samples, **frames),
        librosa.feature.zero_crossing_rate(samples, **frames),
        librosa.yin(samples, fmin=75, fmax=2400, sr=rate, **frames),
        librosa.feature.spectral_centroid(S=spectra, sr=rate),
        librosa.feature.spectral_bandwidth(S=spectra, sr=rate),
        librosa.feature.spectral_flatness(S=spectra, power=1),
        librosa.onset.onset_strength(S=spectra, sr=rate),
        *librosa.feature.mfcc(S=librosa.power_to_db(mel), n_mfcc=8)[1:],
    ]
    return [statistic for values in series for statistic in (values.mean(), values.std())]


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*.wav"))
    pd.DataFrame(map(measure, paths), index=[path.stem for path in paths]).to_csv(sys.argv[2])
