"""Where the descent starts, and the search among starts for the lowest stress."""

import numpy as np

from analysis.scaling.stress import ROUGH, Targets, batches, descend, fine
from earmap_core.arrays import Floats

_MOST_ROUNDS = 40
_SAME_STRESS = 1e-5
_SPARE_AXES = 5
_POWER_STEPS = 4


def affordable(size: int, *, most: int, least: int, full_up_to: int) -> int:
    """A number of refits: `most` for small sets, and fewer as the number of pairs grows."""
    return int(np.clip(most * (full_up_to / size) ** 2, least, most))


def best_map(targets: Targets, dimensions: int, starts: int, rng: np.random.Generator) -> Floats:
    """The best map [n, dimension] from the classical start and `starts - 1` random ones.

    Most local minima differ from the best map by a few stimuli that are stuck on the wrong side
    of others. So the best few maps are then shaken and refitted, for as long as that helps.
    """
    maps = classical_maps(targets, dimensions)
    if starts > 1:
        random = rng.normal(size=(starts - 1, *maps.shape[1:]))
        maps = _search(targets, np.concatenate([maps, random]), rng)
    best: Floats = descend(targets, maps[:1], fine(maps.shape[1]))[0][0]
    return best


def rival_maps(targets: Targets, best: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Up to `count` other low minima, any of which slightly different ratings might prefer."""
    random = rng.normal(size=(count, *best.shape))
    starts = np.vstack([_shaken(best[None] - best.mean(axis=0), 2 * count, rng), random])
    return _best_few(*_descend_all(targets, starts), count)[0]


def _search(targets: Targets, starts: Floats, rng: np.random.Generator) -> Floats:
    maps, stresses = _descend_all(targets, starts)
    # A minimum that many starts reach is seldom beaten. On a line, minima are countless.
    agreed = np.mean(stresses < stresses.min() + _SAME_STRESS) > 0.1
    patience = 15 if starts.shape[2] == 1 else 1 if agreed else 4
    maps, stresses = _best_few(maps, stresses)
    fruitless = 0
    for _ in range(_MOST_ROUNDS):
        shaken, reached = _descend_all(targets, _shaken(maps, len(starts), rng))
        fruitless = 0 if reached.min() < stresses[0] - _SAME_STRESS else fruitless + 1
        maps, stresses = _best_few(np.vstack([maps, shaken]), np.hstack([stresses, reached]))
        if fruitless == patience:
            break
    return maps


def _descend_all(targets: Targets, maps: Floats) -> tuple[Floats, Floats]:
    runs = [descend(targets, maps[rows], ROUGH) for rows in batches(len(maps), maps.shape[1] ** 2)]
    return np.vstack([run[0] for run in runs]), np.hstack([run[1] for run in runs])


def _best_few(maps: Floats, stresses: Floats, count: int = 3) -> tuple[Floats, Floats]:
    """The lowest minima, best first, each only once."""
    order = stresses.argsort(kind="stable")
    kept = order[np.diff(stresses[order], prepend=-1) > _SAME_STRESS][:count]
    return maps[kept], stresses[kept]


def _shaken(maps: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Copies of the maps with a few stimuli moved anywhere and the others nudged."""
    copies = maps[np.arange(count) % len(maps)]
    size = copies.shape[1]
    anywhere = rng.normal(scale=copies.std(), size=copies.shape)
    moved = rng.random((count, size, 1)) < np.geomspace(1 / size, 0.5, count)[:, None, None]
    return np.where(moved, anywhere, copies + 0.1 * anywhere)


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
