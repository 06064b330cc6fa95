"""From dissimilarities to a map, and how far that map can be trusted."""

from analysis.scaling.alignment import procrustes
from analysis.scaling.disparities import Level
from analysis.scaling.mds import Scaling, smacof

__all__ = ["Level", "Scaling", "procrustes", "smacof"]
