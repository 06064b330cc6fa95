"""`clusters.html`: the paper's Figure 1 and Tables 1 and 2, for the user's own corpus."""

from collections.abc import Sequence
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.planning import listening_minutes
from analysis.plotting import inline_svg
from earmap_core.pages import write_page
from earmap_core.settings import Settings
from earmap_core.tags import TagCorpus
from stimuli_builder.clustering.figures import MAPPED_TAGS, dendrogram, tag_map
from stimuli_builder.clustering.recipe import Structure, Vocabulary
from stimuli_builder.clustering.semantic_structure import cohesion
from stimuli_builder.clustering.word_lists import CATEGORIES


def write_clusters_page(
    path: Path,
    corpus: TagCorpus,
    vocabulary: Vocabulary,
    structure: Structure,
    ranking: pd.DataFrame,
    notes: Sequence[str],
    settings: Settings,
) -> None:
    names = list(structure.clusters["cluster"].unique())
    songs = ranking[ranking["rank"] <= settings.stimuli.songs_per_stimulus]
    stimuli = songs["cluster"].nunique()
    write_page(
        path,
        "stimuli_builder",
        "clusters.html",
        settings=settings,
        corpus=corpus,
        steps=vocabulary.steps,
        notes=notes,
        categories=_category_rows(vocabulary.table),
        clusters=[_cluster_row(*numbered, structure, songs) for numbered in enumerate(names, 1)],
        kept_count=len(structure.tags),
        mapped_count=MAPPED_TAGS,
        stimuli=stimuli,
        pairs=comb(stimuli, 2),
        minutes=_minutes(stimuli, settings),
        alternatives={count: _minutes(count, settings) for count in (10, 15, 20, 30)},
        tag_map=inline_svg(tag_map(structure, names, settings.seed)),
        dendrogram=inline_svg(dendrogram(structure, names)),
    )


def _minutes(stimuli: int, settings: Settings) -> float:
    sound_s, gap_s = settings.stimuli.duration_ms / 1000, settings.stimuli.gap_ms / 1000
    return listening_minutes(comb(stimuli, 2), sound_s, gap_s)


def _category_rows(vocabulary: pd.DataFrame) -> list[dict[str, Any]]:
    tags = {name: list(vocabulary["tag"][vocabulary["category"] == name]) for name in CATEGORIES}
    return [
        {"name": name, "tags": tags[name], "percent": 100 * len(tags[name]) / len(vocabulary)}
        for name in sorted(tags, key=lambda name: -len(tags[name]))
    ]


def _cluster_row(
    number: int, name: str, structure: Structure, ranking: pd.DataFrame
) -> dict[str, Any]:
    clusters = structure.clusters
    songs = ranking[ranking["cluster"] == name]
    return {
        "name": name,
        "tags": list(clusters["tag"][clusters["cluster"] == name]),
        "cohesion": cohesion(np.flatnonzero(structure.labels == number), structure.distances),
        "artists": list(filter(None, songs["artist"].unique())),
        "songs": songs.to_dict("records"),
    }
