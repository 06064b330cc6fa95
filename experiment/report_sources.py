"""The ratings for a report and what is known about them, from files or from a study."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.ratings import Ratings
from analysis.ratings.files import read_ratings
from analysis.report.contents import Background
from analysis.report.sounds import match_sounds, sounds_in
from analysis.report.words import counted, listed, number
from earmap_core.errors import EarmapError
from earmap_core.files import restore_interrupted, sha256_of
from earmap_core.grids import read_grid
from earmap_core.settings.stimuli import StimulusSettings
from earmap_core.stimulus_set import StimulusSet, read_stimulus_set
from earmap_core.study import Study
from earmap_core.tables import read_table


def from_files(
    files: Sequence[Path], audio: Path | None, **reading: Any
) -> tuple[Ratings, Background]:
    ratings = read_ratings(files, stimuli=list(sounds_in(audio)) if audio else None, **reading)
    ends = reading["value_range"]
    procedure = (
        [
            f"Ratings were on a scale from {ends[0]:g} to {ends[1]:g}; any similarities were "
            "subtracted from its maximum."
        ]
        if ends
        else []
    )
    notes = [] if audio else ["Without --audio there are no acoustic features or sounds to play."]
    if ratings.missing_count:
        notes.append(f"Trials with no answer, treated as gaps: {ratings.missing_count:,}.")
    if ratings.practice_count:
        notes.append(f"Practice trials, which are not used: {ratings.practice_count:,}.")
    return ratings, Background(
        f"Ratings in {listed([path.resolve().name for path in files], most=2)}",
        sounds=match_sounds(ratings, audio) if audio else {},
        procedure=procedure,
        notes=notes,
    )


def from_study(
    study: Study, audio: Path | None, *, simulated: bool, include: Collection[str]
) -> tuple[Ratings, Background]:
    from experiment.export import study_ratings

    ratings = study_ratings(study, simulated=simulated, include=include)
    # The database's own bytes change with every visit; these rows are what was analysed.
    rows = ratings.frame[["participant", "a", "b", "dissimilarity"]].to_csv(lineterminator="\n")
    digest = sha256(rows.encode()).hexdigest()
    ratings = replace(ratings, sources={f"ratings in {study.database_file.name}": digest})
    title, rating = study.settings.title or study.folder.resolve().name, _rating(ratings)
    notes = list(_irregularities(ratings))
    try:
        stimuli = read_stimulus_set(study.stimuli_folder)
        sounds = match_sounds(ratings, study.stimuli_folder)
    except EarmapError as error:
        # Ratings outlive their sounds, so the rest of the report is still made.
        why = str(error).replace(str(study.stimuli_folder), study.stimuli_folder.name)
        if simulated:
            why = f"If the stimuli were built again, run `earmap simulate` again. {why}"
        return ratings, Background(
            title,
            study.settings,
            match_sounds(ratings, audio) if audio else {},
            procedure=rating,
            notes=notes if audio else [*notes, f"There are no features or sounds to play. {why}"],
        )
    sounds = match_sounds(ratings, audio) if audio else sounds
    background = Background(
        title, study.settings, sounds, procedure=[*_making(stimuli), *rating], notes=notes
    )
    return ratings, _with_tags(background, study.tags_folder, stimuli)


def _with_tags(background: Background, folder: Path, stimuli: StimulusSet) -> Background:
    """Add the clusters' tags if the stimuli came from them. Names alone recur in other runs."""
    restore_interrupted(folder)
    ranking, names = folder / "ranking.csv", list(background.sounds)
    if not (folder / "clusters.csv").is_file() or stimuli.kind != "spliced":
        return background
    try:
        if not ranking.is_file() or sha256_of(ranking) != stimuli.ranking_sha256:
            raise EarmapError("The stimuli were not built from the present tags/ranking.csv.")
        clusters = read_table(folder / "clusters.csv", ["tag", "cluster"]).cells
        tags = clusters.groupby("cluster")["tag"].agg(list).to_dict()
        if not set(names) <= set(tags):
            raise EarmapError("The stimuli are not the clusters in tags/clusters.csv.")
        background = replace(background, tags=tags)
        return replace(background, tag_distances=_read_distances(folder, names))
    except EarmapError as error:
        why = str(error).replace(str(folder), folder.name)
        note = f"The ratings are not compared with the tags. {why}"
        return replace(background, notes=[*background.notes, note])


def _read_distances(folder: Path, names: list[str]) -> pd.DataFrame:
    """By position, since two clusters' names may differ only as headers may not."""
    grid = read_grid(folder / "cluster_distances.csv")
    labels, cells = list(grid.cells.iloc[1:, 0]), grid.cells.iloc[1:, 1:]
    if labels != list(grid.cells.iloc[0, 1:]) or not set(names) <= set(labels):
        raise EarmapError(f"{grid.path} is not a square table of these clusters.")
    values = cells.apply(grid.to_numbers, what="a distance", allow_empty=True)
    return pd.DataFrame(values.to_numpy(), labels, labels)


def _making(stimuli: StimulusSet) -> Iterator[str]:
    built = StimulusSettings.model_construct(**stimuli.settings)
    levels = sorted(each.loudness_lufs for each in stimuli.stimuli)
    count, rate = len(levels), stimuli.sample_rate
    if stimuli.kind == "spliced":
        yield (
            f"Each of the {count} stimuli was spliced from slices of {built.slice_min_ms:g} to "
            f"{built.slice_max_ms:g} ms from up to {built.songs_per_stimulus} songs. A slice began "
            f"{built.lead_in_ms:g} ms before the strongest onset in a random {built.excerpt_s:g} s "
            f"excerpt (seed {stimuli.seed}). Slices were equalised in loudness, given "
            f"{built.slice_fade_ms:g} ms fades and overlapped by {built.overlap_ms:g} ms, and the "
            f"result was trimmed to {built.duration_ms:g} ms with {built.fade_ms:g} ms fades."
        )
    else:
        lengths_ms = sorted({round(1000 * each.frames / rate) for each in stimuli.stimuli})
        span = " to ".join(dict.fromkeys(f"{lengths_ms[end]:,}" for end in (0, -1)))
        yield f"The stimuli were {count} sounds of {span} ms."
    if stimuli.kind == "ready" and built.keep_levels:
        level = f"kept their own levels, {number(levels[0], 1)} to {number(levels[-1], 1)} LUFS"
    else:
        level = f"were levelled to {number(levels[count // 2], 1)} LUFS"
    yield (
        f"They {level} (ITU-R BS.1770, by pyloudnorm) at {rate:,} Hz, and were played in pairs "
        f"with {1000 * stimuli.gap_frames / rate:.0f} ms of silence between them."
    )


def _irregularities(ratings: Ratings) -> Iterator[str]:
    if (versions := ratings.frame["wording"].nunique()) > 1:
        yield (
            f"The texts or steps changed during the study, and listeners saw {versions} versions. "
            "The export's wordings.csv has each, and --by wording compares them."
        )
    if late := ratings.frame["late"].count():
        yield f"Ratings that came after a resume elsewhere or the close, and count: {late:,}."


def _rating(ratings: Ratings) -> list[str]:
    practice = round(ratings.practice_count / len(ratings.listeners))
    trials = round(ratings.frame.groupby("participant").size().median())
    points = round(ratings.span or 0) + 1
    each = f"After {counted(practice, 'practice trial')}, each" if practice else "Each"
    return [
        f"{each} listener rated {counted(trials, 'pair')} (the median) in their own random order, "
        f"from 1 (least similar) to {points} (most similar). Dissimilarity was {points} minus the "
        "rating."
    ]
