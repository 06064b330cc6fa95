"""The recipe: songs or finished sounds in, a study's stimuli and pair files out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from earmap_core.errors import EarmapError
from earmap_core.stimulus_set import MANIFEST_FILE, StimulusSet
from earmap_core.study import AnyPath, Study, StudyLike, open_study
from earmap_core.tables import write_table
from stimuli_builder.building import writing
from stimuli_builder.building.levelled import LevelledSet, level_sounds
from stimuli_builder.building.page import write_index
from stimuli_builder.building.ready import ready_sounds
from stimuli_builder.building.sounds import Sounds
from stimuli_builder.building.spliced import spliced_sounds
from stimuli_builder.building.tables import shared_song_table, slice_table
from stimuli_builder.building.workers import worker_pool


@dataclass(frozen=True)
class BuildResult:
    """What a build wrote to `folder`, and the `notes` that its user should read.

    `slices` and `shared_songs` are the tables of those names; finished sounds leave them empty.
    """

    folder: Path
    manifest: StimulusSet
    slices: pd.DataFrame
    shared_songs: pd.DataFrame
    notes: list[str]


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
    check: Callable[[StimulusSet], None] | None = None,
) -> BuildResult:
    """As `earmap.build`. `check` sees the new set before it replaces the old, and may raise."""
    study = open_study(study)
    settings = study.settings.stimuli
    seed = study.settings.seed if seed is None else seed
    if seed < 0:
        raise EarmapError(f"The seed must be 0 or more, not {seed}.")
    if keep_levels and not ready:
        raise EarmapError("Only finished sounds have levels to keep. Add --ready, or leave it out.")
    if keep_levels is not None:
        settings = settings.model_copy(update={"keep_levels": keep_levels})
    path = _find_source(source, study, ready)
    with worker_pool(workers) as pool:
        if ready:
            made = ready_sounds(path, settings.sample_rate, pool)
        else:
            made = spliced_sounds(path, settings, seed, pool, columns)
        if pairs is None:
            pairs = len(made.sounds) <= settings.pair_files_up_to
        levelled = level_sounds(made, settings, seed=seed, pairs=pairs)
    with writing.replacing_set(study.stimuli_folder, made.inputs) as staging:
        result = _write_set(staging, study, made, levelled)
        if check:
            check(levelled.manifest)
    return result


def _find_source(source: AnyPath | None, study: Study, ready: bool) -> Path:
    if source is not None:
        path = Path(source).expanduser().absolute()
        if not path.exists():
            raise EarmapError(f"There is no file or folder {path}. Check its spelling.")
        return path
    if ready:
        raise EarmapError("Name the folder of finished sounds: earmap build --ready DIR.")
    ranking = study.tags_folder / "ranking.csv"
    if not ranking.exists():
        raise EarmapError(
            f"There is no {ranking}. Run `earmap tags cluster` first, or name a ranking table, "
            "a folder with one subfolder of songs per stimulus, or --ready and a folder of sounds."
        )
    return ranking


def _write_set(staging: Path, study: Study, made: Sounds, levelled: LevelledSet) -> BuildResult:
    manifest, notes = levelled.manifest, [*made.notes, *levelled.notes]
    slices = slice_table(made.sounds, manifest, study.stimuli_folder)
    shared = shared_song_table(made.sounds)
    writing.write_audio(staging, manifest, levelled.pcm)
    (staging / MANIFEST_FILE).write_bytes(manifest.model_dump_json(indent=2).encode() + b"\n")
    if manifest.kind == "spliced":
        write_table(slices, staging / writing.SLICES_FILE)
        write_table(shared, staging / writing.SHARED_SONGS_FILE)
    index, title = staging / writing.INDEX_FILE, study.settings.title
    write_index(
        index, manifest, made.sounds, slices=slices, shared=shared, notes=notes, title=title
    )
    return BuildResult(study.stimuli_folder, manifest, slices, shared, notes)
