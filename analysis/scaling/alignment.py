"""Turning maps, whose distances do not say which way is up."""

import numpy as np

from earmap_core.arrays import Floats


def principal_axes(coordinates: Floats) -> Floats:
    """Centre a map [n, dimension] and turn it so that each axis is as long as it can be."""
    centred = coordinates - coordinates.mean(axis=0)
    return with_fixed_signs(centred @ np.linalg.svd(centred, full_matrices=False)[2].T)


def with_fixed_signs(coordinates: Floats) -> Floats:
    """Mirror each axis so that the stimulus farthest along it is on its positive side."""
    farthest = coordinates[np.abs(coordinates).argmax(axis=0), range(coordinates.shape[1])]
    return coordinates * np.where(farthest < 0, -1, 1)


def facing_like(coordinates: Floats, other: Floats) -> Floats:
    """Mirror each axis that runs against the same axis of another map of these stimuli."""
    agreement = np.sum(coordinates * other[:, : coordinates.shape[1]], axis=0)
    return np.asarray(coordinates * np.where(agreement < 0, -1, 1))


def procrustes(coordinates: Floats, target: Floats) -> Floats:
    """Move, turn, mirror and scale maps [..., n, dimension] to lie closest to `target`.

    Rows are matched in order; those of two frames, by name.
    """
    if hasattr(coordinates, "loc") and hasattr(target, "index"):
        coordinates = coordinates.loc[target.index]
    coordinates, target = np.asarray(coordinates, float), np.asarray(target, float)
    centre = target.mean(axis=-2, keepdims=True)
    centred = coordinates - coordinates.mean(axis=-2, keepdims=True)
    left, agreement, right = np.linalg.svd(centred.mT @ (target - centre))
    scale = agreement.sum(axis=-1) / np.square(centred).sum(axis=(-2, -1))
    aligned: Floats = centred @ (left @ right) * scale[..., None, None] + centre
    return aligned
