from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update

from analysis.planning import listening_minutes
from earmap_core.errors import EarmapError
from experiment.models import Participant, Trial, db, now
from tests.experiment.listener.calls import Caller

SHARE = "[experiment]\npractice_trials = 0\ntrials_per_listener = 12\n"  # a third of 9 stimuli's


def pairs_of(*callers):
    return [
        (caller.joined["sounds"][trial["a"]], caller.joined["sounds"][trial["b"]])
        for caller in callers
        for trial in caller.joined["trials"]
        if not trial["practice"]
    ]


def spread(callers, pairs=36):
    counts = Counter(map(frozenset, pairs_of(*callers)))
    return min(counts.values()) if len(counts) == pairs else 0, max(counts.values())


def an_hour_passes(app):
    earlier = now() - timedelta(hours=1)
    with app.app_context():
        db.session.execute(update(Participant).values(trials_drawn_at=earlier))
        db.session.execute(update(Trial).where(Trial.rating > 0).values(received_at=earlier))
        db.session.commit()


def test_listeners_who_join_two_servers_at_once_cover_the_pairs_evenly(
    make_study, make_app, database
):
    study = make_study(SHARE, 9, database=database)
    apps = [make_app(study), make_app(study)]
    with ThreadPoolExecutor(8) as pool:
        callers = list(pool.map(lambda n: Caller(apps[n % 2].test_client(), f"P{n}"), range(24)))
    assert {len(caller.joined["trials"]) for caller in callers} == {12}
    fewest, most = spread(callers)
    assert 7 <= fewest <= most <= 9


def test_the_pairs_of_dropouts_are_dealt_again(make_study, make_app, database):
    app = make_app(make_study(SHARE, 9, database=database))
    finished = []
    for number in range(9):
        finished.append(Caller(app.test_client(), f"F{number}").finish())
        for dropout in "AB":
            Caller(app.test_client(), f"{dropout}{number}").rate(0)
        an_hour_passes(app)
    fewest, most = spread(finished)
    assert 2 <= fewest <= most <= 4


def test_a_complete_design_balances_which_sound_comes_first(make_study, make_app):
    client = make_app(make_study(stimuli=7)).test_client()
    counts = Counter(pairs_of(*(Caller(client, f"P{number}") for number in range(10))))
    assert len(counts) == 42
    assert set(counts.values()) <= {4, 5, 6}


def test_minutes_give_as_many_trials_as_fit(make_study, make_app):
    toml = "[experiment]\nminutes_per_listener = 5\nrepeated_pairs = 2\nidentical_pairs = 1"
    trials = len(Caller(make_app(make_study(toml, 30)).test_client()).joined["trials"])
    assert listening_minutes(trials, 0.08, 0.02) <= 5 < listening_minutes(trials + 1, 0.08, 0.02)


def test_500_stimuli_need_a_share_and_then_work(make_study, make_app):
    with pytest.raises(EarmapError, match=r"124,750 pairs.*minutes_per_listener"):
        make_app(make_study(stimuli=500, sound_s=0.005))
    study = make_study("[experiment]\ntrials_per_listener = 250", 500, sound_s=0.005)
    client = make_app(study).test_client()
    pairs = pairs_of(Caller(client, "P1"), Caller(client, "P2"))
    assert len(pairs) == 500
    assert len({sound for pair in pairs for sound in pair}) >= 490
