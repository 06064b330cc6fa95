"""earmap: listening experiments on similarity. Every public name is here, loaded on first use."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from earmap_core import __version__ as __version__

_PUBLIC = {
    "earmap_core.errors": ["EarmapError"],
    "earmap_core.study": ["open_study"],
    "earmap_core.tags": ["read_tags"],
    "earmap.building": ["build"],
    "earmap.initialising": ["init"],
    "earmap.demo": ["make_demo"],
    "experiment.study_report": ["analyse"],
    "analysis.ratings.files": ["read_ratings"],
    "analysis.features": ["extract_features", "sound_features"],
    "analysis.scaling": ["indscal", "smacof"],
    "analysis.estimation": ["estimate_dissimilarity"],
    "stimuli_builder.clustering.tree_cut": ["cut_tree"],
    "experiment.export": ["export"],
    "experiment.server": ["serve"],
    "experiment.simulation": ["simulate"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'earmap' has no attribute '{name}'")
    _refuse_shadowing()
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _refuse_shadowing() -> None:
    """Researchers often call a script analysis.py, which then hides our package of that name."""
    for package in ("analysis", "experiment", "stimuli_builder"):
        spec = find_spec(package)
        ours = Path(__file__).parents[1] / package / "__init__.py"
        if spec and spec.origin and Path(spec.origin).resolve() != ours.resolve():
            theirs = Path(spec.origin).parent if spec.submodule_search_locations else spec.origin
            raise ImportError(f"{theirs} hides earmap's own package '{package}'. Rename it.")
