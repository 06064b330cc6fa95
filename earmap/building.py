"""Building stimuli for a study that may already have listeners."""

from collections.abc import Mapping
from functools import partial

from earmap_core.stimulus_set import StimulusSet
from earmap_core.study import AnyPath, Study, StudyLike, open_study
from stimuli_builder import build as builder


def build(
    source: AnyPath | None = None,
    *,
    study: StudyLike = None,
    ready: bool = False,
    seed: int | None = None,
    keep_levels: bool | None = None,
    pairs: bool | None = None,
    workers: int | None = None,
    columns: Mapping[str, str] | None = None,
) -> builder.BuildResult:
    """Write a study's stimuli, pair files, manifest and audition page to `stimuli/`.

    `source` is a ranking table (`cluster, rank, path`; default: the study's) or a folder with one
    subfolder of songs per stimulus. With `ready` it is a folder of finished sounds, which are
    levelled unless `keep_levels`. `pairs` says whether to write pair files. Options left at None
    follow the study's settings. `columns` maps our column names to the table's.

    The same inputs and seed give the same bytes for any number of `workers`. The earlier set is
    replaced whole or not at all, and never by other sounds once real listeners have rated it.
    """
    study = open_study(study)
    return builder.build(
        source,
        study=study,
        ready=ready,
        seed=seed,
        keep_levels=keep_levels,
        pairs=pairs,
        workers=workers,
        columns=columns,
        check=partial(_refuse_if_rated_otherwise, study),
    )


def _refuse_if_rated_otherwise(study: Study, stimuli: StimulusSet) -> None:
    # Loading the database's libraries takes longer than many a build.
    if study.has_database:
        from experiment.database import guard_rebuild

        guard_rebuild(study, stimuli)
