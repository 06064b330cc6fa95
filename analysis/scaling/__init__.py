"""From dissimilarities to a map, and how far that map can be trusted."""

from analysis.scaling.alignment import procrustes
from analysis.scaling.chance import PermutationTest, permutation_test, scree
from analysis.scaling.disparities import Level
from analysis.scaling.individuals import Indscal, indscal
from analysis.scaling.mds import Scaling, assess_map, smacof
from analysis.scaling.regions import Regions, bootstrap_regions

__all__ = [
    "Indscal",
    "Level",
    "PermutationTest",
    "Regions",
    "Scaling",
    "assess_map",
    "bootstrap_regions",
    "indscal",
    "permutation_test",
    "procrustes",
    "scree",
    "smacof",
]
