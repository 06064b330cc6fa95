"""Where stimuli are expected in the model's space, before the ratings of their own pairs."""

import numpy as np

from earmap_core.arrays import Floats

AXES = 6

_AXIS_SD = 0.8 ** np.arange(AXES)
# Two stimuli are about 1 apart. The last column is not an axis but a stimulus's distinctness,
# which is added to all its pairs.
_EXPECTED_SD = np.r_[_AXIS_SD / np.sqrt(2 * np.sum(_AXIS_SD**2)), 0.1]
_PRIOR_STIMULI = 8
# Tiny, so that features which tell nothing do no harm.
_USUAL_RELEVANCE = 0.003


class SpacePrior:
    """A normal distribution for each column, whose centre features may predict.

    Its widths are learned, so that axes which the ratings do not need shrink away.
    """

    def __init__(self, features: Floats, chains: int) -> None:
        self.features = features
        self.sd = np.tile(_EXPECTED_SD, (chains, 1, 1))
        self.centre: Floats = np.zeros((chains, len(features), AXES + 1))
        self.relevance = np.full((chains, features.shape[1]), 1 / max(features.shape[1], 1))

    def draw(self, points: Floats, rng: np.random.Generator) -> None:
        if self.features.size:
            self._draw_centre(points, rng)
        scatter = np.sum((points - self.centre) ** 2, axis=1, keepdims=True)
        counted = rng.chisquare(_PRIOR_STIMULI + points.shape[1], scatter.shape)
        self.sd = np.sqrt((_PRIOR_STIMULI * _EXPECTED_SD**2 + scatter) / counted)

    def _draw_centre(self, points: Floats, rng: np.random.Generator) -> None:
        """Regress on the features. A heavy-tailed prior lets a few matter and silences the rest."""
        count = self.features.shape[1]
        sd = self.sd.mT
        prior_sd = np.sqrt(self.relevance)[:, None] * _EXPECTED_SD[:, None]
        precision = self.features.T @ self.features / sd[..., None] ** 2
        precision += np.eye(count) / prior_sd[..., None] ** 2
        jittered = points.mT + sd * rng.normal(size=points.mT.shape)
        pull = jittered @ self.features / sd**2 + rng.normal(size=prior_sd.shape) / prior_sd
        weights = np.linalg.solve(precision, pull[..., None])[..., 0]
        self.centre = self.features @ weights.mT
        size = np.sum((weights / _EXPECTED_SD[:, None]) ** 2, axis=1) + _USUAL_RELEVANCE / count
        self.relevance = size / rng.chisquare(AXES + 2, size.shape)
