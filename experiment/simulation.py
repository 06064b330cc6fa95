"""Piloting a study: simulated listeners enrol and rate through the same storage as real ones."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from sqlalchemy import delete

from analysis.features import named_features
from earmap_core.arrays import Floats
from earmap_core.errors import EarmapError
from earmap_core.limits import MAX_LISTENERS
from earmap_core.progress import track
from earmap_core.study import StudyLike, open_study
from experiment.database import using_database
from experiment.engines import place_of
from experiment.enrolment import enrol
from experiment.models import Participant, db
from experiment.protocol import Protocol, load_protocol
from experiment.ratings import Answer, store_rating
from experiment.simulated_listener import SimulatedListener, acoustic_positions
from experiment.trials import trials_of

_MOST_RATINGS = 5_000_000


@dataclass(frozen=True)
class Simulation:
    listeners: int
    ratings: int
    """Without practice trials."""
    replaced: int
    """Earlier simulated listeners, now removed."""
    database: str


def simulate(
    *, study: StudyLike = None, listeners: int = 20, seed: int | None = None
) -> Simulation:
    """Store the runs of simulated listeners, in place of any earlier simulated ones.

    Their ratings follow the sounds' acoustics, with personal bias and noise. They never count as
    real listeners, and do not keep the stimuli or the scale from being changed.
    """
    study = open_study(study)
    if not 1 <= listeners <= MAX_LISTENERS:
        raise EarmapError(f"Simulate from 1 to {MAX_LISTENERS:,} listeners, not {listeners:,}.")
    protocol = load_protocol(study)
    paths = {each.name: study.stimuli_folder / each.file for each in protocol.stimuli.stimuli}
    features = named_features(paths, settings=study.settings.features)
    positions = dict(zip(paths, acoustic_positions(features), strict=True))
    random = np.random.default_rng(study.settings.seed if seed is None else seed)
    with using_database(study):
        earlier = delete(Participant).where(Participant.kind == "simulated")
        replaced = db.session.connection().execute(earlier).rowcount
        ratings = 0
        for number in _giving_way(track(range(1, listeners + 1), "Simulating listeners")):
            ratings += _take_part(protocol, f"simulated-{number}", positions, random)
            if ratings * listeners > _MOST_RATINGS * number:
                raise EarmapError(
                    f"That would be over {_MOST_RATINGS:,} ratings. Simulate fewer listeners."
                )
            db.session.commit()
    return Simulation(listeners, ratings, replaced, place_of(study))


def _take_part(
    protocol: Protocol, code: str, positions: Mapping[str, Floats], random: np.random.Generator
) -> int:
    participant, token = enrol(protocol, code, kind="simulated")
    trials = trials_of(participant)
    listener = SimulatedListener.draw(random)
    a = np.array([positions[trial.a] for trial in trials])
    b = np.array([positions[trial.b] for trial in trials])
    ratings = listener.rate(a, b, protocol.study.settings.experiment.scale_points, random)
    times_ms = listener.response_ms(len(trials), random)
    for trial, rating, time_ms in zip(trials, ratings.tolist(), times_ms.tolist(), strict=True):
        store_rating(token, trial.position, Answer(rating=rating, response_ms=time_ms, replays=0))
    return sum(trial.role != "practice" for trial in trials)


def _giving_way(numbers: Iterable[int]) -> Iterator[int]:
    """A running server retries a locked SQLite file every 0.1 s, so leave it such gaps."""
    since = time.monotonic()
    for number in numbers:
        if time.monotonic() - since > 1:
            time.sleep(0.11)
            since = time.monotonic()
        yield number
