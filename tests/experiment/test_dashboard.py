import io
import zipfile

import pytest
from playwright.sync_api import expect

import earmap
from tests.experiment.people import Listener, exported, log_in
from tests.pages import check_page

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_researcher_follows_a_study_on_an_insecure_origin(make_study, make_app, serve, page):
    study = make_study('title = "Tones"', stimuli=8)
    earmap.simulate(study=study, listeners=6)
    server = serve(study)
    page.goto(f"{server.insecure_url}/admin")
    check_page(page, "dashboard-login")
    page.fill("#secret", server.secret)
    page.keyboard.press("Enter")
    expect(page.locator("#listeners")).to_contain_text("Nobody has started")

    client = make_app(study).test_client()
    Listener(client, MARKUP).finish(lambda _: 5)
    Listener(client, "bob").rate(3)
    for words in (MARKUP, "1 of 28", "the same answer in 100%"):
        expect(page.locator("#listeners")).to_contain_text(words, timeout=60_000)
    check_page(page, "dashboard")
    page.click("text=L002")
    page.click("text=Make a resume link")
    assert page.input_value("#resume").startswith(f"{server.insecure_url}/#resume=")
    check_page(page, "dashboard-listener")

    page.goto(f"{server.insecure_url}/admin?simulated=1")
    alpha = earmap.reliability(earmap.study_ratings(study, simulated=True)).value
    expect(page.locator("#figures")).to_contain_text(f"Alpha{alpha:.2f}", timeout=60_000)
    expect(page.locator("#figures")).to_contain_text("maps of two halves")
    page.click("text=Write and open the report", timeout=90_000)
    expect(page.locator("body")).to_contain_text("These ratings are simulated", timeout=90_000)


@pytest.fixture
def researcher(app, inline_helper):
    return log_in(app)


def test_downloads_are_the_export_as_it_is_now(researcher, client, study):
    Listener(client, "ann").finish()
    folder = earmap.export(study=study).folder
    ratings = researcher.get("/admin/download/ratings.csv").data
    assert ratings == (folder / "ratings.csv").read_bytes()
    archive = zipfile.ZipFile(io.BytesIO(researcher.get("/admin/download/export.zip").data))
    assert archive.read("participants.csv") == (folder / "participants.csv").read_bytes()
    assert "Wrote backups/" in researcher.post("/admin/backups").text
    (backup,) = (study.folder / "backups").iterdir()
    assert researcher.get(f"/admin/backups/{backup.name}").data == backup.read_bytes()


def test_a_closed_study_takes_nobody_new_until_it_is_reopened(researcher, client):
    researcher.post("/admin/close")
    assert client.post("/api/participants", json={"code": "ann"}).json["error"] == "closed"
    researcher.post("/admin/reopen")
    assert Listener(client, "ann").stage() == "trials"


def test_a_preview_is_not_counted(researcher, client, study):
    link = researcher.client.post("/admin/preview", data={"csrf_token": researcher.token}).location
    Listener(client, "me", preview=link.partition("=")[2]).finish()
    Listener(client, "me").finish()
    assert set(exported(study).participant) == {"L001"}
    assert set(exported(study, simulated=True).status) == {"preview"}


@pytest.mark.parametrize(
    "content",
    [
        "007\nSeñal\n".encode(),
        "Class list\r\n\r\nName;Code\r\nA;007\r\nB;Señal\r\n".encode("cp1252"),
        "code\tgroup\n007\t1\nSeñal\t2\n".encode("utf-16"),
    ],
)
def test_a_list_of_codes_as_people_save_it(researcher, client, content):
    assert "added: 2" in researcher.post("/admin/codes", file=(io.BytesIO(content), "a.csv")).text
    replies = [client.post("/api/participants", json={"code": c}) for c in ("007", "señal", "7")]
    assert [reply.status_code for reply in replies] == [201, 201, 403]
    researcher.post("/admin/codes/clear")
    assert Listener(client, "7").stage() == "trials"
