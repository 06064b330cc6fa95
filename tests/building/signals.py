"""Songs whose attacks are known, and meters written apart from the builder's."""

import numpy as np
import soundfile
from scipy import signal


def _struck(t, hz, rise_s=0.0, decay_s=0.12):
    return np.sin(2 * np.pi * hz * t) * np.exp(-t / decay_s) * np.minimum(t / (rise_s + 1e-9), 1)


def _hiss(t, rng):
    return np.diff(rng.normal(0, 0.1, len(t) + 3), 3) * np.exp(-t / 0.03)


ATTACKS = {
    "click": lambda t, rng: (t == 0) * 1.4,
    "noise burst": lambda t, rng: rng.normal(0, 0.35, len(t)) * np.exp(-t / 0.04),
    "gated noise": lambda t, rng: rng.normal(0, 0.3, len(t)) * (t < 0.08),
    "hi-hat": _hiss,
    "plucked tone": lambda t, rng: _struck(t, rng.uniform(300, 1500)),
    "tone with a 10 ms rise": lambda t, rng: _struck(t, rng.uniform(300, 1500), 0.01),
    "tone that stops dead": lambda t, rng: _struck(t, rng.uniform(300, 1500), 0.005, 9) * (t < 0.3),
    "low note": lambda t, rng: _struck(t, rng.uniform(41, 80), 0.002, 0.25),
    "kick drum": lambda t, rng: (
        np.sin(2 * np.pi * (50 * t - 2 * np.expm1(-t / 0.02))) * np.exp(-t / 0.1)
    ),
    "bass with harmonics": lambda t, rng: (
        sum(_struck(t, 55 * k, 0.003) / k for k in range(1, 20)) / 2
    ),
}

BACKGROUNDS = {
    "silence": lambda t, rng: 0 * t,
    "noise": lambda t, rng: rng.normal(0, 0.01, len(t)),
    "chord": lambda t, rng: sum(
        0.06 * np.sin(2 * np.pi * hz * t + rng.uniform(0, 6)) for hz in (196, 247, 294, 587)
    ),
    "drone": lambda t, rng: sum(0.1 / k * np.sin(2 * np.pi * 110 * k * t) for k in range(1, 9)),
}


def song_with_attacks(attack, background, rate, times_s, duration_s, rng):
    """Samples, and the attacks' exact times."""
    samples = BACKGROUNDS[background](np.arange(round(duration_s * rate)) / rate, rng)
    starts = np.round(np.multiply(times_s, rate)).astype(int)
    for start in starts:
        t = np.arange(min(len(samples) - start, 2 * rate)) / rate
        samples[start : start + len(t)] += 0.5 * ATTACKS[attack](t, rng)
    return samples, starts / rate


def write_audio(path, samples, rate):
    path.parent.mkdir(parents=True, exist_ok=True)
    vbr = {"bitrate_mode": "VARIABLE", "compression_level": 0.5}
    soundfile.write(path, samples, rate, **(vbr if path.suffix == ".mp3" else {}))
    return path


def write_song(path, seed, duration_s=12.0, rate=8000):
    """Noise bursts four times a second, like no other seed's."""
    rng = np.random.default_rng(seed)
    t = np.arange(round(duration_s * rate)) / rate
    return write_audio(path, rng.normal(0, 0.1, len(t)) * np.exp(-(t % 0.25) * 12), rate)


def k_weighted_power(samples, rate):
    """Per sample at 48 kHz, through the two filters as BS.1770 prints them."""
    sound = signal.resample_poly(
        samples.reshape(len(samples), -1), 48_000, rate, window=("kaiser", 9)
    )
    shelf = [
        1.53512485958697,
        -2.69169618940638,
        1.19839281085285,
        1,
        -1.69065929318241,
        0.73248077421585,
    ]
    high_pass = [1, -2, 1, 1, -1.99004745483398, 0.99007225036621]
    return np.square(signal.sosfilt([shelf, high_pass], sound, axis=0)).sum(axis=1)


def standard_lufs(samples, rate):
    """BS.1770's gated loudness; ungated for a sound under one block."""
    power = k_weighted_power(samples, rate)
    blocks = [power[at : at + 19_200].mean() for at in range(0, max(len(power) - 19_199, 1), 4800)]
    blocks = np.array([block for block in blocks if block > 10 ** (-6.9309)])
    return -0.691 + 10 * np.log10(blocks[blocks > blocks.mean() / 10].mean())


def oversampled_peak_db(samples):
    padded = np.pad(samples.reshape(len(samples), -1), ((256, 256), (0, 0)))
    return 20 * np.log10(np.abs(signal.resample(padded, 16 * len(padded))).max())
