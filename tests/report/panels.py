"""Simulated panels of listeners, on a scale of dissimilarity from 0 to 8."""

import json

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from analysis.ratings import Ratings


def panel(stimuli=10, listeners=8, *, noise=0.8, signal=1.0, share=1.0, seed=0, space=0):
    """`stimuli` is a count or the names. Each listener rates about `share` of the pairs."""
    names = np.array([f"s{n}" for n in range(stimuli)] if isinstance(stimuli, int) else stimuli)
    distances = pdist(np.random.default_rng(space).normal(size=(len(names), 2)))
    truth = 4 + 1.5 * signal * (distances - distances.mean()) / (distances.std() or 1)
    rng, (first, second) = np.random.default_rng(seed), np.triu_indices(len(names), 1)
    frames = []
    for listener in range(listeners):
        heard = rng.permutation(len(truth))[: round(share * len(truth))]
        swapped = rng.random(len(heard)) < 0.5
        values = truth[heard] + rng.normal(0, 0.5) + rng.normal(0, noise, len(heard))
        columns = {
            "participant": f"P{listener + 1}",
            "a": names[np.where(swapped, second[heard], first[heard])],
            "b": names[np.where(swapped, first[heard], second[heard])],
            "dissimilarity": values.round().clip(0, 8),
            "position": np.arange(len(heard)),
        }
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames, ignore_index=True)


def ratings_of(frame):
    return Ratings(frame.reset_index(drop=True), span=8)


def saved(frame, folder, name="ratings.csv"):
    frame.to_csv(folder / name, index=False)
    return folder / name


def strict_json(path):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(path.read_bytes(), parse_constant=refuse)
