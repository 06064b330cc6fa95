"""The script that a researcher would write to splice stimuli: `build_librosa.py RANKING OUT`."""

import csv
import itertools
import sys
from pathlib import Path

import librosa
import numpy as np
import pyloudnorm
import soundfile

RATE = 44_100


def fade(sound, seconds):
    ramp = np.linspace(0, 1, int(seconds * RATE))
    sound[: len(ramp)] *= ramp
    sound[-len(ramp) :] *= ramp[::-1]
    return sound


def cut_slice(path, rng):
    duration = librosa.get_duration(path=path)
    offset = rng.uniform(duration / 4, max(duration * 3 / 4 - 5, duration / 4))
    excerpt, _ = librosa.load(path, sr=RATE, offset=offset, duration=5)
    length = int(rng.uniform(0.15, 0.25) * RATE)
    flux = librosa.onset.onset_strength(y=excerpt, sr=RATE)
    start = (flux[1 : (len(excerpt) - length) // 512].argmax() + 1) * 512 - RATE // 100
    piece = excerpt[start : start + length]
    loudness = pyloudnorm.Meter(RATE, block_size=0.1).integrated_loudness(piece)
    return fade(piece * 10 ** ((-23 - max(loudness, -70)) / 20), 0.05)


def splice(paths, rng):
    mix, position = np.zeros(10 * RATE), 0
    for path in rng.permutation(paths):
        piece = cut_slice(path, rng)
        mix[position : position + len(piece)] += piece
        position += len(piece) - RATE // 10
    mix = fade(mix[: int(1.75 * RATE)], 0.1)
    return pyloudnorm.normalize.loudness(mix, pyloudnorm.Meter(RATE).integrated_loudness(mix), -23)


def main(ranking, out):
    songs, rng = {}, np.random.default_rng(0)
    with ranking.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            songs.setdefault(row["cluster"], []).append(str(ranking.parent / row["path"]))
    stimuli = {name: splice(paths[:25], rng) for name, paths in songs.items()}
    (out / "pairs").mkdir(parents=True, exist_ok=True)
    for name, sound in stimuli.items():
        soundfile.write(out / f"{name}.wav", sound, RATE)
    if len(stimuli) <= 40:
        for a, b in itertools.permutations(stimuli, 2):
            pair = np.concatenate([stimuli[a], np.zeros(int(0.6 * RATE)), stimuli[b]])
            soundfile.write(out / "pairs" / f"{a}__{b}.wav", pair, RATE)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
