"""The report's results for programs: `results.json`. What could not be computed is null."""

import math
import platform
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np

from analysis.perceptual_map import DIMENSIONS, PerceptualMap
from analysis.reliability import Reliability
from analysis.report.contents import Contents, Section
from analysis.report.findings import report_findings, section_findings
from analysis.report.methods import methods_paragraph
from earmap_core import __version__
from earmap_core.files import sha256_of

_LIBRARIES = ("numpy", "scipy", "pandas", "pingouin", "scikit-learn", "librosa", "matplotlib")


def results_of(contents: Contents) -> dict[str, Any]:
    whole, background = contents.whole.analysis, contents.background
    ratings = whole.ratings
    flagged = contents.listeners.query("flagged")
    results = {
        "title": background.title,
        "simulated": contents.simulated,
        **_section(contents.whole),
        "findings": report_findings(contents),
        "notes": [*background.notes, *(whole.map.notes if whole.map else [])],
        "methods": methods_paragraph(contents),
        "flagged": dict(zip(flagged["participant"], flagged["reasons"], strict=True)),
        "left_out": dict(ratings.left_out),
        "missing_ratings": ratings.missing_count,
        "by": contents.by,
        "groups": {
            each.group: {"folder": str(each.folder), **_section(each)} for each in contents.groups
        },
        "group_comparisons": contents.comparisons.to_dict("records"),
        "settings": background.settings.model_dump(include={"analysis", "features"}),
        "seed": background.settings.seed,
        "versions": {"earmap": __version__, "python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES},
        "sha256": {
            "ratings": dict(ratings.sources),
            "sounds": {name: sha256_of(path) for name, path in background.sounds.items()},
        },
    }
    return dict(_plain(results))


def _section(section: Section) -> dict[str, Any]:
    analysis, acoustics, link = section.analysis, section.acoustics, section.tag_link
    coverage, reliability = analysis.coverage, analysis.reliability
    regression = acoustics.regression if acoustics else None
    return {
        "verdict": analysis.verdict,
        "findings": section_findings(section),
        "listeners": coverage.listeners,
        "stimuli": len(coverage.counts),
        "rated_pairs": coverage.rated_pairs,
        "separate_sets": len(coverage.sets),
        "estimate": "model" if analysis.estimate else "mean",
        "alpha": asdict(reliability) if reliability else dict.fromkeys(Reliability.__annotations__),
        **_map(analysis.map, analysis.structure_p),
        "order_effects": asdict(analysis.order),
        "correlates": acoustics.claimed_correlations.to_dict("records") if acoustics else [],
        "regression": {"r2": list(regression.r2), "folds": regression.folds}
        if regression
        else None,
        "mantel": asdict(link.test) if link else None,
    }


def _map(mapped: PerceptualMap | None, corrected_p: float) -> dict[str, Any]:
    fits = mapped.fits if mapped else {}
    mds = {
        str(count): {
            name: getattr(fits[count], name) if count in fits else None
            for name in ("stress1", "normalised_stress")
        }
        for count in DIMENSIONS
    }
    if mapped is None:
        return {"mds": mds, "permutation_test": None, "indscal": None}
    test = mapped.structure
    return {
        "mds": mds,
        "permutation_test": {
            "p": test.p,
            "corrected_p": corrected_p,
            "dimensions": test.dimensions,
            "permutations": test.permutations,
        },
        "indscal": {"2": {"stress1": mapped.indscal.stress1}} if mapped.indscal else None,
    }


def _plain(value: Any) -> Any:
    """Python's own types only, with None for NaN and infinity, which JSON does not have."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
