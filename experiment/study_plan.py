"""`earmap.plan`: the listeners and minutes that a study needs. Nothing is written."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from analysis.planning import listening_minutes
from analysis.planning.forecast import PAPER_AGREEMENT, Forecast
from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_SOUND_S, MAX_STIMULI
from earmap_core.stimulus_set import MANIFEST_FILE, read_stimulus_set
from earmap_core.study import AnyPath, Study, StudyLike, open_study
from experiment.file_options import any_given
from experiment.trial_count import mean_lengths_s, pairs_in_share

if TYPE_CHECKING:
    from analysis.planning.pilot import Pilot


@dataclass(frozen=True)
class Plan:
    forecast: Forecast
    """`of_mean(listeners)` and `of_model(listeners)` give the reliability of any panel."""
    minutes_each: float
    """For one listener's trials, with practice and checks but without instructions and breaks."""
    sound_s: float
    wanted: float
    pilot: "Pilot | None"
    """Where the agreement was measured; None if it is assumed."""
    built: bool
    """Whether the study has this many stimuli built."""
    notes: tuple[str, ...]

    @property
    def complete(self) -> bool:
        return self.forecast.pairs_each == self.forecast.pairs

    @property
    def listeners(self) -> int | None:
        """For the matrix that `analyse` uses by default. None if no study could have enough."""
        return self.listeners_for_mean if self.complete else self.listeners_for_model

    @property
    def listeners_for_mean(self) -> int | None:
        return self.forecast.listeners_for_mean(self.wanted)

    @property
    def listeners_for_model(self) -> int | None:
        return self.forecast.listeners_for_model(self.wanted)

    @property
    def listeners_range(self) -> tuple[int | None, int | None] | None:
        """`listeners` at both ends of the 95% interval of the pilot's agreement."""
        if self.pilot is None:
            return None
        most, fewest = (
            replace(self, forecast=replace(self.forecast, agreement=agreement)).listeners
            for agreement in self.pilot.agreement_ci
        )
        return fewest, most


def plan(
    pilot: AnyPath | Iterable[AnyPath] | None = None,
    *,
    study: StudyLike = None,
    stimuli: int | None = None,
    minutes: float | None = None,
    trials: int | None = None,
    reliability: float = 0.9,
    agreement: float | None = None,
    sound_s: float | None = None,
    scale: str | None = None,
    value_range: tuple[float, float] | None = None,
    missing: str | float | Collection[str | float] | None = None,
    columns: Mapping[str, str] | None = None,
    simulated: bool = False,
) -> Plan:
    """Say how many listeners it takes to reach a reliability.

    Args:
        pilot: Rating files from which to measure how well listeners agree. Without any, the
            study's own ratings are used if there are enough, else the paper's agreement.
        study: The study's folder, which gives whatever is not stated here.
        stimuli: How many sounds there will be. By default the built ones, else the pilot's.
        minutes: The minutes of trials for each listener, practice and checks included.
        trials: The different pairs for each listener, instead of `minutes`.
        reliability: The wanted share of true variance in the dissimilarities, between 0 and 1.
        agreement: The reliability of a single listener, to assume instead of measuring it.
        sound_s: The mean length of one sound in seconds.
        scale, value_range, missing, columns: How to read the files, as for `read_ratings`.
        simulated: Measure the agreement of simulated listeners and preview runs.
    """
    _check_between("--reliability", reliability, 0, 1)
    _check_between("--agreement", agreement, 0, 1)
    _check_between("--sound-s", sound_s, 0, MAX_SOUND_S)
    _check_between("--minutes", minutes, 0, 24 * 60)
    _check_between("--trials", trials, 0, math.inf)
    if minutes and trials:
        raise EarmapError("Give --minutes or --trials, not both.")
    if agreement and (pilot or simulated):
        raise EarmapError("Give pilot ratings or --agreement, not both.")
    reading: dict[str, Any] = {
        "scale": scale, "value_range": value_range, "missing": missing, "columns": columns
    }  # fmt: skip
    if not pilot and any_given(reading):
        raise EarmapError("--scale, --range, --missing and --column need a file of pilot ratings.")
    opened, measured = open_study(study), None
    notes: list[str] = []
    if pilot:
        from analysis.planning.pilot import measure_pilot
        from analysis.ratings.files import read_ratings

        measured = measure_pilot(read_ratings(pilot, simulated=simulated, **reading))
    elif not agreement:
        measured, notes = _own_pilot(opened, simulated)
    built, usual_s, gap_s = _sounds_of(opened)
    if stimuli is None:
        stimuli = built or (measured.stimuli if measured else None)
    if stimuli is None:
        raise EarmapError(
            "Say how many sounds there will be with --stimuli N, or build them first."
        )
    if not 2 <= stimuli <= MAX_STIMULI:
        raise EarmapError(f"A study has 2 to {MAX_STIMULI} stimuli, not {stimuli}. Set --stimuli.")
    sound_s, settings = sound_s or usual_s, opened.settings.experiment
    if minutes or trials:
        update = {"minutes_per_listener": minutes, "trials_per_listener": trials}
        settings = settings.model_copy(update=update)
    pairs = pairs_in_share(settings, stimuli, sound_s, gap_s)
    checks = min(settings.repeated_pairs, pairs) + min(settings.identical_pairs, stimuli)
    return Plan(
        Forecast(stimuli, pairs, measured.agreement if measured else agreement or PAPER_AGREEMENT),
        listening_minutes(settings.practice_trials + pairs + checks, sound_s, gap_s),
        sound_s,
        reliability,
        measured,
        built == stimuli,
        tuple(notes),
    )


def _check_between(option: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low < value < high:
        raise EarmapError(f"{option} must be above {low:g} and below {high:g}, not {value:g}.")


def _own_pilot(study: Study, simulated: bool) -> "tuple[Pilot | None, list[str]]":
    if not (simulated or study.has_database):
        return None, []
    from analysis.planning.pilot import measure_pilot
    from experiment.export import study_ratings

    try:
        return measure_pilot(study_ratings(study, simulated=simulated)), []
    except EarmapError as error:
        if simulated:
            raise
        return None, [f"The study's own ratings were not used. {error}"]


def _sounds_of(study: Study) -> tuple[int | None, float, float]:
    """The number of built stimuli, their mean length and the gap in a pair."""
    if (study.stimuli_folder / MANIFEST_FILE).exists():
        built = read_stimulus_set(study.stimuli_folder)
        return len(built.stimuli), *mean_lengths_s(built)
    settings = study.settings.stimuli
    return None, settings.duration_ms / 1000, settings.gap_ms / 1000
