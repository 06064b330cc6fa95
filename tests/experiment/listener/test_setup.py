"""Once real ratings exist, nothing may change what they mean."""

import pytest

from earmap_core.errors import EarmapError
from earmap_core.study import open_study
from experiment.enrolment import enrol
from experiment.models import db
from experiment.protocol import load_protocol
from experiment.ratings import Answer, store_rating
from tests.experiment.listener.calls import Caller, table
from tests.experiment.studies import write_stimuli

NAMES = ["tone1", "tone2", "tone3", "tone4"]


def with_settings(study, lines):
    path = study.folder / "study.toml"
    server = path.read_text(encoding="utf-8").partition("[server]")[2]
    path.write_text(f"[experiment]\n{lines}\n[server]{server}", encoding="utf-8")
    return open_study(study.folder)


@pytest.mark.parametrize(
    "change", ["scale_points = 7", 'scale_labels = ["same", "different"]', 'question = "Louder?"']
)
def test_a_changed_scale_is_refused_by_name(study, client, make_app, change):
    Caller(client).rate(3)
    with pytest.raises(EarmapError, match=f"experiment.{change.split()[0]} was then"):
        make_app(with_settings(study, change))
    harmless = with_settings(study, 'pause_ms = 5\ninstructions = "Listen"')
    assert Caller(make_app(harmless).test_client(), "P02").joined["trials"]


@pytest.mark.parametrize(
    ("names", "change", "said"),
    [
        (NAMES, {"lowest_hz": 300}, "stimuli 'tone1'"),
        (NAMES[::-1], {}, "stimuli 'tone1'"),
        (NAMES, {"gap_s": 0.5}, "gap they heard"),
    ],
)
def test_other_stimuli_are_refused(make_study, database, make_app, names, change, said):
    study = make_study(database=database)
    Caller(make_app(study).test_client()).rate(3)
    write_stimuli(study.stimuli_folder, names, **change)
    with pytest.raises(EarmapError, match=said):
        make_app(study)


def test_a_running_server_never_plays_rebuilt_sounds_to_a_rated_study(study, client):
    caller = Caller(client)
    caller.rate(3)
    sound = f"/sounds/{caller.joined['sounds'][0]}.wav"
    rebuilt = write_stimuli(study.stimuli_folder, NAMES, lowest_hz=300)
    assert client.get(sound).status_code == 503
    assert client.get(f"/sounds/{rebuilt.stimuli[0].sha256}.wav").status_code == 404
    assert client.post("/api/participants", json={"code": "P02"}).status_code == 503
    assert caller.rate(4).status_code == 200
    write_stimuli(study.stimuli_folder, NAMES)
    assert client.get(sound).status_code == 200
    assert Caller(client, "P02").joined["trials"]


def test_a_sound_that_was_edited_by_hand_is_not_played(study, client):
    stimulus = load_protocol(study).stimuli.stimuli[0]
    with (study.stimuli_folder / stimulus.file).open("ab") as file:
        file.write(b"\0\0")
    assert client.get(f"/sounds/{stimulus.sha256}.wav").status_code == 503


def test_before_any_rating_a_rebuild_is_followed_and_earlier_runs_are_not_pooled(study, client):
    early = Caller(client)
    rebuilt = write_stimuli(study.stimuli_folder, NAMES, lowest_hz=300)
    assert early.run()["stage"] == "outdated"
    again = Caller(client).finish()
    assert set(again.joined["sounds"]) == {stimulus.sha256 for stimulus in rebuilt.stimuli}
    assert all(early.rate(index).status_code == 200 for index in range(9))
    assert table(study, "participants").status.tolist() == ["excluded", "finished"]


@pytest.mark.parametrize("kind", ["simulated", "preview"])
def test_runs_that_are_not_real_bind_nothing(study, app, make_app, kind):
    with app.app_context():
        _, token = enrol(load_protocol(study), "P01", kind=kind)
        store_rating(token, 3, Answer(rating=9))
        db.session.commit()
    write_stimuli(study.stimuli_folder, NAMES, lowest_hz=300)
    caller = Caller(make_app(with_settings(study, "scale_points = 5")).test_client(), "P01")
    assert [caller.rate(3, rating).status_code for rating in [6, 5]] == [400, 200]
    assert table(study).scale_points.tolist() == [5]
