import io
import re

import numpy as np
import pytest
import soundfile

from earmap_core.errors import EarmapError
from experiment.models import Participant, db, now
from tests.experiment.listener.calls import Caller, right_choices, table, wrong

QUESTIONS = """
[[experiment.before]]
kind = "questionnaire"
questions = [
    {name = "hand", type = "choice", text = "Hand?", options = ["left", "right"]},
    {name = "years", type = "number", text = "Years?", min = 0, max = 99},
    {name = "mood", type = "scale", text = "Mood?", points = 5},
    {name = "note", type = "text", text = "Notes?", required = false},
]
"""
ANSWERS = {"hand": "left", "years": "2.5", "mood": "4", "note": " =Grüße\x00 "}


@pytest.fixture
def join(make_study, make_app):
    def join(toml, database=""):
        study = make_study(toml, database=database)
        app = make_app(study)
        return Caller(app.test_client()), study, app

    return join


def test_without_consent_nothing_is_stored(make_study, make_app):
    study = make_study('[experiment]\nconsent = "May we?"')
    client = make_app(study).test_client()
    assert client.post("/api/participants", json={"code": "P01"}).status_code == 403
    Caller(client, consent=True)
    assert table(study, "participants").consented_at.str.endswith("Z").tolist() == [True]


def test_the_server_keeps_the_order_of_the_steps(join, database):
    caller, study, _ = join(
        '[experiment]\ndebrief = "The purpose"\ncompletion_code = "C0DE"\n'
        'before = [{kind = "volume"}, {kind = "page", text = "Hello"}]\n'
        'after = [{kind = "background"}]',
        database,
    )
    assert caller.joined["trials"] == []
    order = ["steps/volume/1", "steps/page/1", "trials/3", "steps/background/1"]
    for turn, path in enumerate(order):
        public = caller.client.get("/").text + str(caller.run())
        assert "C0DE" not in public
        assert "The purpose" not in public
        for later in order[turn + 1 :]:
            assert caller.put(later, {"rating": 7}).status_code == 403
        assert caller.put(path, {"rating": 7}).status_code == 200
        if path.startswith("trials"):
            caller.finish()
    assert re.search(r"The purpose.*C0DE", caller.run()["page"], re.DOTALL)
    assert table(study, "participants").status.tolist() == ["finished"]


def test_answers_are_checked_stored_once_and_kept_when_they_conflict(join, database):
    caller, study, _ = join(QUESTIONS, database)
    for bad in [
        *({"hand": hand} for hand in ["", "both", None]),
        *({"years": years} for years in ["100", "nan", "inf", "two"]),
        {"mood": "6"},
        {"note": "x" * 2001},
    ]:
        assert caller.put("steps/questionnaire/1", ANSWERS | bad).status_code == 400, bad
    sent = [ANSWERS, ANSWERS, ANSWERS | {"mood": "1"}, ANSWERS | {"mood": "1"}]
    statuses = [caller.put("steps/questionnaire/1", each).status_code for each in sent]
    assert statuses == [200, 200, 409, 409]
    row = table(study, "participants").iloc[0]
    assert row[list(ANSWERS)].tolist() == ["left", 2.5, 4, "=Grüße"]
    assert table(study, "steps").conflict.tolist() == ["false"] * 4 + ["true"] * 4


def intervals(caller, name, number, gap_s):
    reply = caller.client.get(f"/api/steps/{name}/1/sounds/{number}", headers=caller.headers)
    samples, rate = soundfile.read(io.BytesIO(reply.data))
    stride = round((1 + gap_s) * rate)
    assert samples.shape == (2 * stride + rate, 2)
    assert not samples[rate:stride].any()
    assert np.abs(samples).max() < 0.5
    return [samples[start : start + rate] for start in range(0, len(samples), stride)]


def test_headphones_pass_the_antiphase_check_and_loudspeakers_fail_it(join):
    caller, study, _ = join('[experiment]\nbefore = [{kind = "antiphase"}]')
    by_ear, by_air = [], []
    for number in range(1, 7):
        tones = intervals(caller, "antiphase", number, 0.5)
        levels_db = [20 * np.log10(tone.std()) for tone in tones]
        assert np.sort(levels_db) - max(levels_db) == pytest.approx([-6, 0, 0], abs=0.01)
        assert np.abs(np.fft.rfft(tones[0][:, 0])).argmax() == 200
        by_ear.append(int(np.argmin(levels_db)) + 1)
        by_air.append(int(np.argmin([tone.sum(axis=1).std() for tone in tones])) + 1)
    assert by_ear == right_choices(study, "antiphase")
    assert not any(np.equal(by_ear, by_air))


def test_the_huggins_tone_is_a_phase_turn_around_600_hz_in_one_noise(join):
    caller, study, _ = join('[experiment]\nbefore = [{kind = "huggins"}]')
    for number, answer in enumerate([2, *right_choices(study, "huggins")]):
        noises = intervals(caller, "huggins", number, 1)
        differs = [bool((noise[:, 0] != noise[:, 1]).any()) for noise in noises]
        assert differs == [choice == answer for choice in [1, 2, 3]]
        left, right = np.fft.rfft(noises[answer - 1].T * np.hanning(44_100))
        alike = (left * right.conj()).real / np.abs(left * right)
        assert np.median(alike[565:636]) < -0.99
        assert min(np.median(alike[540:563]), np.median(alike[638:660])) > 0.99


@pytest.mark.parametrize(
    ("kind", "mistakes", "stage"),
    [
        ("antiphase", [1], "trials"),
        ("antiphase", [2], "screened_out"),
        ("huggins", [0], "trials"),
        ("huggins", [1, 0], "trials"),
        ("huggins", [1, 1], "screened_out"),
    ],
)
def test_pass_marks_and_attempts(join, kind, mistakes, stage):
    caller, study, _ = join(f'[experiment]\nbefore = [{{kind = "{kind}"}}]')
    for attempt, count in enumerate(mistakes, start=1):
        right = right_choices(study, kind, attempt)
        choices = wrong(right[:count]) + right[count:]
        assert caller.put(f"steps/{kind}/{attempt}", {"choices": choices}).json == {
            "stored": True,
            "moved": False,
        }
    assert caller.run()["stage"] == stage
    assert caller.put(f"steps/{kind}/{attempt + 1}", {"choices": right}).status_code == 403
    assert table(study, "participants")[f"{kind}_correct"].tolist() == [6 - mistakes[-1]]


def test_the_page_is_told_nothing_that_depends_on_the_right_answers(join):
    first, study, app = join('[experiment]\nbefore = [{kind = "antiphase", trials = 40}]')
    second = Caller(app.test_client(), "P02")
    assert right_choices(study, "antiphase") != right_choices(study, "antiphase", pseudonym="L002")
    assert first.run() == second.run() | {"code": "P01"}


def test_an_override_covers_one_failed_check_and_not_the_next(join):
    checks = '{kind = "antiphase"}, {kind = "huggins", attempts = 1}'
    caller, study, app = join(f"[experiment]\nbefore = [{checks}]")
    for name in ["antiphase", "huggins"]:
        assert caller.run()["step"]["name"] == name
        caller.put(f"steps/{name}/1", {"choices": wrong(right_choices(study, name))})
        assert table(study, "participants").status.tolist() == ["failed_screen"]
        assert caller.rate(3).status_code == 403
        with app.app_context():
            db.session.get(Participant, 1).screen_overridden_at = now()
            db.session.commit()
    caller.finish()
    assert table(study, "participants").status.tolist() == ["finished"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('before = [{kind = "hugins"}]', "before.1.kind must be one of antiphase, background"),
        ('after = [{kind = "volume", loud = 1}]', "after.1.loud: This is not a setting"),
        ('before = [{kind = "huggins", trials = 3}]', "pass_mark 6 is more than the 3"),
        ('before = [{kind = "background"}]\nafter = [{kind = "background"}]', "'age'"),
        (
            'before = [{kind = "questionnaire", '
            'questions = [{name = "q", text = "?", type = "choice"}]}]',
            "before.1.questions.1: A choice needs options",
        ),
        ('scale_labels = ["a", "b", "c", "d"]', "4 labels cannot be spread evenly over 9"),
        ("trials_per_listener = 5\nminutes_per_listener = 5", "not both"),
        ("minutes_per_listener = 0.01", "leave no time"),
        ('completion_url = "javascript:void(0)"', "completion_url"),
        ('language = "ge"', "no texts in the language 'ge'"),
        ('texts = {nxt = "On"}', "texts.nxt is not a text.*Did you mean next"),
        ('texts = {most_similar = "Same"}', "experiment.scale_labels"),
    ],
)
def test_mistakes_in_the_settings_are_named(make_study, make_app, line, said):
    with pytest.raises(EarmapError, match=said):
        make_app(make_study(f"[experiment]\n{line}"))
