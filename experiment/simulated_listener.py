"""A simulated listener: distances between sounds' acoustics, with personal weights, bias and noise.

It is for trying a study out, and is no model of hearing.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from earmap_core.arrays import Floats, Integers

# What a simulated listener attends to, and how much on average.
_SALIENCE = {
    "centroid_mean": 1.0,
    "spectral_entropy_mean": 0.7,
    "flux_mean": 0.6,
    "attack_time_mean": 0.4,
    "mfcc2_mean": 0.4,
}


def acoustic_positions(features: pd.DataFrame) -> Floats:
    """Sounds by attributes, scaled so that the farthest two sounds are 1 apart."""
    heard = features[list(_SALIENCE)].assign(centroid_mean=np.log1p(features["centroid_mean"]))
    scores = ((heard - heard.mean()) / heard.std()).replace([np.inf, -np.inf], 0).fillna(0)
    positions = scores.to_numpy() * list(_SALIENCE.values())
    farthest = np.linalg.norm(positions[:, None] - positions, axis=-1).max()
    scaled: Floats = positions / (farthest or 1)
    return scaled


@dataclass(frozen=True)
class SimulatedListener:
    """Offset, range and noise are shares of the scale."""

    weights: Floats
    offset: float
    range: float
    noise: float
    typical_ms: float

    @classmethod
    def draw(cls, random: np.random.Generator) -> "SimulatedListener":
        return cls(
            weights=random.lognormal(0, 0.25, len(_SALIENCE)),
            offset=random.normal(0.05, 0.07),
            range=random.lognormal(0, 0.15),
            noise=random.uniform(0.10, 0.20),
            typical_ms=random.uniform(700, 1800),
        )

    def rate(self, a: Floats, b: Floats, points: int, random: np.random.Generator) -> Integers:
        """Similarities from 1 to `points`, for positions of shape (trials, attributes)."""
        distance = np.linalg.norm((a - b) * self.weights, axis=1)
        error = self.offset + random.normal(0, self.noise, len(distance))
        # Hardly anyone fails to hear that a sound is the same as itself.
        felt = self.range * distance + np.where(distance > 0, error, error / 4)
        similarity: Integers = np.rint(points - (points - 1) * felt.clip(0, 1)).astype(np.int64)
        return similarity

    def response_ms(self, trials: int, random: np.random.Generator) -> Integers:
        return random.lognormal(np.log(self.typical_ms), 0.4, trials).astype(np.int64)
