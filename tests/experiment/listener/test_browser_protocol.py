"""Every step of a protocol in Chromium, by keyboard alone, checked for access on every page."""

import pytest
from playwright.sync_api import expect

from experiment.database import using_database
from experiment.models import Participant, db, now
from tests.experiment.listener.browser import NO_PRACTICE, QUICK
from tests.experiment.listener.calls import kinds_stored, right_choices, table, wrong
from tests.pages import check_page

FULL = f"""title = "Timbre <b>& texture</b>"
{QUICK}
consent = "# Purpose\\n\\nWe study **timbre**. See [our policy](https://lab.test/policy)."
debrief = "The sounds were tones."
practice_trials = 1
repeated_pairs = 1
identical_pairs = 1
max_replays = 1
break_every = 3
completion_code = "C1A2B3"
before = [
    {{kind = "background"}},
    {{kind = "volume"}},
    {{kind = "antiphase", trials = 1, pass_mark = 1}},
    {{kind = "huggins", trials = 1, pass_mark = 1}},
    {{kind = "familiarisation"}},
    {{kind = "page", title = "Nearly there", text = "Sit comfortably."}},
]
[[experiment.after]]
kind = "questionnaire"
questions = [
    {{name = "effort", type = "scale", text = "How hard?", points = 7, labels = ["Easy", "Hard"]}},
    {{name = "submit", type = "text", text = "Any *remarks*?"}},
]
"""


def key_in(listener, name, selector=".primary"):
    """Reach a button with Tab alone and press it."""
    button = listener.at(name).locator(selector).last
    expect(button).to_be_enabled()
    for _ in range(20):
        listener.page.keyboard.press("Tab")
        if button.evaluate("(button) => button === document.activeElement"):
            return listener.page.keyboard.press("Enter")
    pytest.fail(f"Tab does not reach {selector} on {name}")


def test_the_full_protocol(make_study, visit, page):
    study = make_study(FULL, 3)
    listener = visit(study).open()
    violations = []
    page.on("console", lambda line: "Content Security" in line.text and violations.append(line))

    def at(name):
        listener.at(name)
        check_page(page, name)
        return name

    assert page.inner_text("header") == "Timbre <b>& texture</b>"
    key_in(listener, at("consent"), "[value=no]")
    at("declined")
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie") == "0"
    assert kinds_stored(study) == []
    key_in(listener, "declined")
    key_in(listener, "consent")
    at("code")
    page.keyboard.type("P01\n")
    at("background")
    for key in ["Tab", "3", "4", "Tab", "ArrowDown", "Tab", "5", "Enter"]:
        page.keyboard.press(key)
    key_in(listener, at("volume"), "#play")
    key_in(listener, "volume")

    key_in(listener, at("antiphase"))
    listener.ready()
    page.reload()
    key_in(listener, at("resume"))
    key_in(listener, "antiphase")
    listener.at("check")
    assert page.locator(".cue.ready").count() == 1  # heard before the reload, so not played again
    at("check")
    listener.rate(*right_choices(study, "antiphase"))
    expect(listener.at("huggins").locator("#next")).to_be_disabled()
    key_in(listener, at("huggins"), "#example")
    key_in(listener, "huggins")
    listener.rate(*right_choices(study, "huggins"))

    expect(listener.at("familiarisation").locator("#next")).to_be_disabled()
    key_in(listener, at("familiarisation"), "#play")
    key_in(listener, "familiarisation")
    key_in(listener, at("page"))
    key_in(listener, at("instructions"))
    listener.rate(5)
    key_in(listener, at("practice_done"))
    listener.rate("r")
    listener.ready()
    expect(page.locator("#replay")).to_be_disabled()
    expect(page.locator(".spoken")).to_have_text("Pair 1 of 5. Your answer")
    at("trial")
    listener.rate("r", 1, 2, 3)
    key_in(listener, at("break"))
    listener.rate(4, 5)
    at("questionnaire")
    for key in ["Tab", "ArrowRight", "ArrowRight", "Tab"]:
        page.keyboard.press(key)
    page.keyboard.type("<i>Schön</i>")
    key_in(listener, "questionnaire")
    expect(listener.at(at("finished"))).to_contain_text("C1A2B3")

    ratings = table(study)
    assert ratings.similarity.tolist() == [1, 2, 3, 4, 5]
    assert ratings.replays.tolist() == [1, 0, 0, 0, 0]
    assert sorted(ratings.role) == ["identical", "main", "main", "main", "repeat"]
    row = table(study, "participants").iloc[0]
    wanted = {"status": "finished", "age": 34, "gender": "man", "training_years": 5}
    wanted |= {"listening_hours": None, "effort": 3, "submit": "<i>Schön</i>"}
    assert row[list(wanted)].to_dict() == wanted
    assert not violations


def test_a_failed_check_waits_for_the_experimenters_override(make_study, visit, page):
    study = make_study(
        NO_PRACTICE + 'before = [{kind = "antiphase", trials = 1, pass_mark = 1}]', 2
    )
    listener = visit(study).open()
    listener.type_code()
    listener.press("antiphase")
    listener.rate(*wrong(right_choices(study, "antiphase")))
    listener.at("screened_out")
    check_page(page, "screened_out")
    with using_database(study):
        db.session.get(Participant, 1).screen_overridden_at = now()
        db.session.commit()
    listener.press("instructions")
    listener.rate(5)
    listener.at("finished")
    row = table(study, "participants").iloc[0]
    assert (row.status, row.antiphase_correct) == ("finished", 0)
    assert row.screen_overridden_at > row.screen_failed_at > ""


def test_the_code_comes_from_the_link_and_goes_back_in_the_redirect(make_study, visit, page):
    url = "https://recruiter.test/done?id={code}&cc=1"
    study = make_study(f'{NO_PRACTICE}code_parameter = "PID"\ncompletion_url = "{url}"', 2)
    page.route("https://recruiter.test/**", lambda route: route.fulfill(body="Paid"))
    listener = visit(study).open("/?STUDY=9&PID=5f%26a")
    expect(listener.at("code").locator("input")).to_have_value("5f&a")
    assert kinds_stored(study) == []
    listener.press("code")
    listener.press("instructions")
    listener.rate(5)
    page.wait_for_url("https://recruiter.test/done?id=5f%26a&cc=1")
    assert table(study, "participants")[["code", "status"]].to_numpy().tolist() == [
        ["5f&a", "finished"]
    ]
    listener.open("/?PID=another").press("code")
    listener.at("instructions")


@pytest.mark.parametrize(
    ("name", "lines", "keys", "rating"),
    [
        ("ten", 'language = "fi"\nscale_points = 10', ["0"], 10),
        ("eleven", 'language = "de"\nscale_points = 11', ["1", *["Tab"] * 11, "Space"], 11),
        (
            "worded",
            'scale_points = 5\nscale_labels = ["Not at all", "A little", "Fairly", "Very", "Same"]',
            ["6", "4"],
            4,
        ),
        ("slider", 'language = "fr"\nscale_points = 101', ["Enter", "ArrowRight", "Enter"], 52),
    ],
)
def test_other_scales(make_study, visit, page, name, lines, keys, rating):
    study = make_study(NO_PRACTICE + lines, 2)
    listener = visit(study).begin()
    listener.ready()
    check_page(page, name)
    for key in keys:
        page.keyboard.press(key)
    listener.at("finished")
    assert table(study).similarity.tolist() == [rating]
