"""earmap: listening experiments on similarity. Every public name is here, loaded on first use."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from earmap_core import __version__ as __version__

_PUBLIC = {
    "earmap.building": ["build"],
    "earmap.demo.making": ["make_demo"],
    "earmap.initialising": ["init"],
    "experiment.backups": ["back_up"],
    "experiment.erasure": ["erase"],
    "experiment.export": ["export", "study_ratings"],
    "experiment.server": ["serve"],
    "experiment.simulation": ["simulate"],
    "experiment.study_plan": ["plan"],
    "experiment.study_report": ["analyse"],
    "stimuli_builder.clustering": ["cluster_tags"],
    "stimuli_builder.clustering.tree_cut": ["cut_tree"],
    "stimuli_builder.lastfm": ["fetch_tags"],
    "analysis.estimation": ["estimate_dissimilarity", "estimate_matrix"],
    "analysis.features": ["extract_features", "sound_features"],
    "analysis.interpretation": ["correlate_features", "fit_arrows", "regress_dimensions"],
    "analysis.mantel": ["mantel"],
    "analysis.quality": ["listener_quality"],
    "analysis.ratings.files": ["read_ratings"],
    "analysis.reliability": ["reliability"],
    "analysis.scaling": [
        "bootstrap_regions",
        "indscal",
        "permutation_test",
        "procrustes",
        "scree",
        "smacof",
    ],
    "analysis.tag_space.correspondence": ["correspondence_analysis"],
    "analysis.tag_space.moods_command": ["map_moods"],
    "analysis.tag_space.queries": ["nearest_tracks", "nearest_words", "tracks_for_words"],
    "analysis.tag_space.query_command": ["query_tags"],
    "analysis.tag_space.space": ["build_tag_space"],
    "analysis.tag_space.space_command": ["evaluate_tag_space"],
    "earmap_core.errors": ["EarmapError"],
    "earmap_core.study": ["open_study"],
    "earmap_core.tags": ["read_tags"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'earmap' has no attribute '{name}'")
    _refuse_shadowing()
    globals()[name] = getattr(import_module(_MODULE_OF[name]), name)
    return globals()[name]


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
