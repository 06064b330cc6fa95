from concurrent.futures import ThreadPoolExecutor

import pytest

from experiment.enrolment import code_key, lock_study, preview_link, resume_link
from experiment.models import AllowedCode, Link, Participant, db, now
from tests.experiment.listener.calls import Caller, table


@pytest.fixture
def study(make_study, database):
    return make_study(database=database)


def in_transaction(app, action):
    with app.app_context():
        result = action()
        db.session.commit()
        return result


def link_for(app, participant_id=1):
    path = in_transaction(app, lambda: resume_link(db.session.get(Participant, participant_id)))
    return path.partition("=")[2]


def test_two_calls_without_cookies_are_enough_to_finish(app, study):
    caller = Caller(app.test_client(use_cookies=False))
    trials = caller.joined["trials"]
    assert [trial["practice"] for trial in trials] == [True] * 3 + [False] * 6
    # Backwards, and without the practice.
    for trial in trials[:2:-1]:
        assert table(study, "participants").status.tolist() == ["unfinished"]
        assert caller.rate(trial["index"], trial["index"]).status_code == 200
    ratings = table(study)
    assert ratings.similarity.tolist() == [3, 4, 5, 6, 7, 8]
    assert set(ratings.status) == {"finished"}
    assert set(ratings.response_ms) == {812}
    sounds = caller.joined["sounds"]
    assert ratings.a_sha256.tolist() == [sounds[trial["a"]] for trial in trials[3:]]
    assert ratings.b_sha256.tolist() == [sounds[trial["b"]] for trial in trials[3:]]


def test_the_same_rating_is_stored_once_and_another_is_kept_as_a_conflict(client, study):
    caller = Caller(client)
    statuses = [caller.rate(3, rating).status_code for rating in [7, 7, 2, 2, 7]]
    assert statuses == [200, 200, 409, 409, 200]
    assert table(study).similarity.tolist() == [7]
    assert table(study, "conflicts").other_similarity.tolist() == [2]


def test_many_threads_that_rate_the_same_trials_store_each_once(app, study):
    caller = Caller(app.test_client(use_cookies=False))
    with ThreadPoolExecutor(12) as pool:
        sent = [(index, rating) for index in range(3, 9) for rating in [1, 2, 1, 2]]
        statuses = list(pool.map(lambda each: caller.rate(*each).status_code, sent))
    assert sorted(statuses) == [200] * 12 + [409] * 12
    accepted = {each for each, status in zip(sent, statuses, strict=True) if status == 200}
    assert table(study).similarity.tolist() == [rating for _, rating in sorted(accepted)]
    assert len(table(study, "conflicts")) == 6


def test_one_code_admits_one_listener_however_many_ask_at_once(app):
    def join(code):
        return app.test_client().post("/api/participants", json={"code": code})

    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(join, ["Zoë", "zoë", " ZOË ", "Zoe\u0308"] * 2))
    assert sorted(reply.status_code for reply in replies) == [201] + [409] * 7
    assert sum("token" in reply.json for reply in replies) == 1


def test_a_page_that_lost_the_reply_can_sign_up_again_with_its_own_token(client, study):
    first, again = Caller(client, token="t" * 40), Caller(client, token="t" * 40)
    assert first.joined == again.joined
    for body, status in [({"code": "P01", "token": "u" * 40}, 409), ({"token": "t" * 40}, 400)]:
        assert client.post("/api/participants", json={"code": "P02"} | body).status_code == status
    assert len(table(study, "participants")) == 1


def test_bad_requests_are_refused_and_store_nothing(client, study):
    caller = Caller(client)
    for rating in [0, 10, -1, 7.5, "7", True, None, 10**30]:
        assert caller.rate(3, rating).status_code == 400, rating
    for body in [[], {}, {"rating": 5, "response_ms": -1}, {"rating": 5, "replays": 10**12}]:
        assert caller.put("trials/3", body).status_code == 400, body
    for index in [9, -1, 10**30]:
        assert caller.rate(index).status_code == 404
    for header in ["", "Bearer", "Bearer nobody", "Bearer ü", "Basic abc"]:
        reply = client.put("/api/trials/3", json={"rating": 5}, headers={"Authorization": header})
        assert reply.status_code == 401
    for code in ["", "  ", "x" * 101, "a\x00b", "a\nb", "\ud800", 7, None]:
        assert client.post("/api/participants", json={"code": code}).status_code == 400, code
    assert client.post("/api/participants", data='{"code": "P02"}').status_code == 415
    assert table(study).empty
    assert len(table(study, "participants")) == 1


def test_answers_after_a_resume_or_the_close_are_kept_and_marked(app, client, study):
    old = Caller(client)
    old.rate(3)
    link = link_for(app)
    moved = client.post("/api/resume", json={"link": link}).json
    assert [trial["index"] for trial in moved["trials"] if trial["rated"]] == [3]
    assert client.post("/api/resume", json={"link": link}).status_code == 403
    assert old.run()["stage"] == "moved"
    assert old.rate(4).status_code == 200

    def rate_anew(index, rating):
        headers = {"Authorization": f"Bearer {moved['token']}"}
        return client.put(f"/api/trials/{index}", json={"rating": rating}, headers=headers)

    assert rate_anew(5, 1).status_code == 200
    assert old.rate(5, 9).status_code == 409
    in_transaction(app, lambda: setattr(lock_study(), "closed_at", now()))
    assert rate_anew(6, 1).status_code == 200
    assert client.post("/api/participants", json={"code": "P02"}).json["error"] == "closed"
    assert table(study).late.fillna("").tolist() == ["", "after_resume", "", "after_close"]
    assert table(study, "conflicts").late.tolist() == ["after_resume"]


def test_links_expire_and_serve_one_purpose(app, client):
    Caller(client)
    resuming, previewing = link_for(app), in_transaction(app, preview_link).partition("=")[2]
    assert client.post("/api/resume", json={"link": previewing}).status_code == 403
    reply = client.post("/api/participants", json={"code": "X", "preview": resuming})
    assert reply.status_code == 403
    assert Caller(client, "P01", preview=previewing).joined["preview"]
    in_transaction(app, lambda: db.session.query(Link).update({"expires_at": now()}))
    assert client.post("/api/resume", json={"link": resuming}).status_code == 403


def test_a_list_of_codes_admits_only_those(app, client):
    in_transaction(app, lambda: db.session.add(AllowedCode(code="Ä1", code_key=code_key("Ä1"))))
    assert client.post("/api/participants", json={"code": "B2"}).json["error"] == "code_unknown"
    assert Caller(client, "ä1").joined["trials"]
