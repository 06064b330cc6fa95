"""Where the descent starts, and the search among starts for the lowest stress."""

import numpy as np

from analysis.scaling.stress import FINE, ROUGH, Targets, batches, descend
from earmap_core.arrays import Floats

_SPARE_AXES = 5
_POWER_STEPS = 4


def affordable(size: int, *, most: int, least: int, full_up_to: int) -> int:
    """A number of refits: `most` for small sets, and fewer as the number of pairs grows."""
    return int(np.clip(most * (full_up_to / size) ** 2, least, most))


def best_map(targets: Targets, dimensions: int, starts: int, rng: np.random.Generator) -> Floats:
    """The best map [n, dimension] from the classical start and `starts - 1` random ones."""
    maps = classical_maps(targets, dimensions)
    if starts > 1:
        size = maps.shape[1]
        maps = np.concatenate([maps, rng.normal(size=(starts - 1, size, dimensions))])
        stresses = np.empty(starts)
        for rows in batches(starts, size**2):
            maps[rows], stresses[rows] = descend(targets, maps[rows], ROUGH)
        maps = maps[[stresses.argmin()]]
    best: Floats = descend(targets, maps, FINE)[0][0]
    return best


def classical_maps(targets: Targets, dimensions: int) -> Floats:
    """Torgerson's scaling [problem, n, dimension], with gaps filled by the mean.

    Subspace iteration finds the few leading axes far sooner than a full decomposition would.
    """
    size = targets.weights.shape[1]
    mean = targets.weighted.sum(axis=(1, 2), keepdims=True)
    squares = np.square(np.where(targets.weights > 0, targets.dissimilarities, mean))
    squares[:, range(size), range(size)] = 0
    # A fixed generator: the classical start does not depend on the seed.
    noise = np.random.default_rng(0).normal(size=(size, dimensions + _SPARE_AXES))
    image = noise
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(_centred(image))[0]
        image = _centred(squares @ _centred(basis)) / -2
    values, vectors = np.linalg.eigh(basis.mT @ image)
    lengths = np.sqrt(np.abs(values[:, None, -dimensions:]))
    # SMACOF never leaves a flat map or parts two points that coincide, so neither may start so.
    maps: Floats = basis @ vectors[..., -dimensions:] * lengths + 1e-4 * noise[:, :dimensions]
    return maps


def _centred(columns: Floats) -> Floats:
    centred: Floats = columns - columns.mean(axis=-2, keepdims=True)
    return centred
