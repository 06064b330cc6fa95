"""Nothing is lost, doubled or inherited, whatever happens to the server, the tab or the seat."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete

from experiment.database import using_database
from experiment.enrolment import lock_study, preview_link, resume, resume_link
from experiment.models import Participant, Trial, db, now
from tests.experiment.listener.browser import NO_PRACTICE, Listener
from tests.experiment.listener.calls import kinds_stored, table

RATINGS = "**/api/trials/*"


def cut_off(page, pattern=RATINGS):
    page.route(pattern, lambda route: route.abort())


def change(study, action):
    with using_database(study):
        result = action()
        db.session.commit()
        return result


@pytest.mark.parametrize("origin", ["url", "insecure_url"])
def test_ten_ratings_outlive_the_server_and_the_tab(make_study, serve, page, origin):
    study = make_study(NO_PRACTICE, 6)
    server = serve(study)
    listener = Listener(page, getattr(server, origin)).begin()
    page.wait_for_function(
        "() => performance.getEntries().filter((e) => e.name.endsWith('.wav')).length == 6"
    )
    server.kill()
    given = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3]
    listener.rate(*given)
    listener.notices("You can carry on")
    assert listener.waiting_answers() == 10
    page.close()
    server.start()
    listener = listener.another_tab()
    listener.delivered()
    assert table(study).similarity.tolist() == given
    listener.type_code()
    listener.press("resume")
    assert listener.ready() == "Pair 11 of 15"


@pytest.mark.parametrize(
    ("reply", "notice"),
    [
        ({"status": 507, "json": {"error": "disk_full"}}, "cannot save"),
        ({"status": 200, "body": "<h1>Please log in to the network</h1>"}, "keep this page open"),
        ({"status": 401, "json": {"error": "unknown_token"}}, "cannot save"),
    ],
)
def test_the_last_page_waits_until_the_server_has_it_all(make_study, visit, page, reply, notice):
    study = make_study(NO_PRACTICE, 3)
    page.route(RATINGS, lambda route: route.fulfill(**reply))
    listener = visit(study).begin()
    listener.rate(1, 2, 3)
    listener.at("saving")
    listener.notices(notice)
    assert listener.waiting_answers() == 3
    page.unroute(RATINGS)
    listener.at("finished")
    assert table(study).similarity.tolist() == [1, 2, 3]
    expect(page.locator("#notice")).to_be_empty()


def test_lost_replies_cost_neither_the_code_nor_a_rating(make_study, visit, page):
    study = make_study(NO_PRACTICE, 2)

    def lose_reply(route):
        route.fetch(url=route.request.url.replace("lab.test", "127.0.0.1"))
        route.abort()

    for pattern in ["**/api/participants", RATINGS]:
        page.route(pattern, lose_reply, times=1)
    listener = visit(study).begin()
    listener.rate(8)
    listener.at("finished")
    assert table(study)[["participant", "similarity"]].to_numpy().tolist() == [["L001", 8]]


def test_a_second_tab_and_the_back_button_resume_at_the_right_trial(make_study, visit, page):
    study = make_study(NO_PRACTICE)
    cut_off(page)
    first = visit(study).begin()
    first.rate(1, 2)
    second = first.another_tab()
    second.type_code("p01")
    second.press("resume")
    first.at("other_tab")
    page.keyboard.press("9")
    assert second.ready() == "Pair 3 of 6"
    second.rate(3)
    second.page.goto("about:blank")
    second.page.go_back()
    second.press("resume")
    second.rate(4)
    page.unroute(RATINGS)
    first.press("other_tab")
    first.press("resume")
    second.at("other_tab")
    first.rate(5, 6)
    first.at("finished")
    assert table(study).similarity.tolist() == [1, 2, 3, 4, 5, 6]
    assert table(study, "conflicts").empty


def test_the_next_listener_neither_inherits_a_run_nor_wipes_its_answers(make_study, visit, page):
    study = make_study(NO_PRACTICE, 3)
    cut_off(page)
    listener = visit(study).begin("first")
    listener.rate(1, 2)
    page.reload()
    listener.press("resume", "No, I am someone else")
    listener.type_code("second")
    listener.press("instructions")
    assert listener.ready() == "Pair 1 of 3"
    listener.rate(7, 8, 9)
    listener.at("saving")
    assert listener.waiting_answers() == 5
    page.unroute(RATINGS)
    listener.press("finished", "Back to the start")
    listener.type_code("second")
    expect(page.get_by_role("alert")).to_contain_text("already in use")
    by_listener = table(study).groupby("participant").similarity.agg(list).to_dict()
    assert by_listener == {"L001": [1, 2], "L002": [7, 8, 9]}


def test_a_trial_left_open_asks_who_is_there(make_study, visit, page):
    page.clock.install()
    listener = visit(make_study(NO_PRACTICE, 3)).begin()
    listener.rate(1)
    listener.ready()
    page.clock.fast_forward("11:00")
    expect(listener.at("resume")).to_contain_text("Are you participant P01?")
    listener.press("resume", "No, I am someone else")
    listener.at("code")


def test_answers_for_another_study_at_the_same_address_are_left_waiting(make_study, serve, page):
    first, second = make_study(NO_PRACTICE, 3), make_study(NO_PRACTICE, 2)
    server = serve(first)
    cut_off(page)
    listener = Listener(page, server.insecure_url).begin()
    listener.rate(4, 5)
    for study in [second, first]:
        server.kill()
        page.unroute(RATINGS)
        server.study = study
        server.start()
        if study is second:
            listener.begin().rate(9)
            listener.at("finished")
            assert listener.waiting_answers() == 2
    listener.open().delivered()
    assert table(first).similarity.tolist() == [4, 5]
    assert table(second).similarity.tolist() == [9]


def test_without_storage_each_rating_reaches_the_server_before_the_next(make_study, visit, page):
    study = make_study(NO_PRACTICE, 3)
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('Full'); }")
    cut_off(page)
    listener = visit(study).begin()
    listener.rate(1)
    listener.notices("keep this page open")
    assert page.inner_text("#progress") == "Pair 1 of 3"
    page.unroute(RATINGS)
    listener.rate(2, 3)
    listener.at("finished")
    assert table(study).similarity.tolist() == [1, 2, 3]


def test_a_resume_link_moves_a_run_and_late_answers_are_kept(make_study, visit, page, chromium):
    study = make_study(NO_PRACTICE, 3)
    old = visit(study).begin()
    old.rate(1)
    old.delivered()
    cut_off(page)
    old.rate(2, 3)
    link = change(study, lambda: resume_link(db.session.get(Participant, 1)))
    with chromium.new_context() as context:
        new = Listener(context.new_page(), old.url).open(link)
        new.press("resume")
        assert "#" not in new.page.url
        new.rate(9)
        new.delivered()
        page.unroute(RATINGS)
        old.at("moved")
        change(study, lambda: setattr(lock_study(), "closed_at", now()))
        new.rate(3)
        new.at("finished")
        expect(new.open(link).page.get_by_role("alert")).to_contain_text("has been used")
        new.type_code("P02")
        new.at("closed")
    assert table(study).similarity.tolist() == [1, 9, 3]
    assert table(study).late.fillna("").tolist() == ["", "", "after_resume"]
    assert table(study, "conflicts").other_similarity.tolist() == [2]


def test_a_preview_stays_a_preview_after_a_reload(make_study, visit, page):
    study = make_study(NO_PRACTICE, 2)
    listener = visit(study)
    listener.open(change(study, preview_link)).at("code")
    page.reload()
    listener.type_code()
    listener.press("instructions")
    expect(page.locator("#preview")).to_be_visible()
    listener.rate(5)
    listener.press("finished", "Back to the start")
    listener.at("code")
    expect(page.locator("#preview")).to_be_hidden()
    assert kinds_stored(study) == ["preview"]


def test_a_break_left_open_asks_who_is_there(make_study, visit, page):
    page.clock.install()
    listener = visit(make_study(NO_PRACTICE + "break_every = 1", 3)).begin()
    listener.rate(1)
    listener.at("break")
    page.clock.fast_forward("11:00")
    listener.press("break")
    listener.press("resume")
    assert listener.ready() == "Pair 2 of 3"


def test_the_tab_that_a_run_has_left_stops_at_its_next_rating(make_study, visit, page):
    study = make_study(NO_PRACTICE, 4)
    old = visit(study).begin()
    link = change(study, lambda: resume_link(db.session.get(Participant, 1)))
    change(study, lambda: resume(link.partition("=")[2]))
    old.rate(1)
    old.at("moved")
    assert table(study).late.tolist() == ["after_resume"]


def test_a_rating_that_the_server_cannot_place_stops_the_run_and_is_kept(make_study, visit, page):
    study = make_study(NO_PRACTICE, 4)
    listener = visit(study).begin()
    change(study, lambda: db.session.execute(delete(Trial)))  # as an earlier backup would be
    listener.rate(7)
    listener.at("failed")
    stored = page.evaluate("({...localStorage})")
    assert ['"rating":7' in stored[key] for key in stored if "refused" in key] == [True]
