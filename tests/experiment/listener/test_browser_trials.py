"""The default protocol and its sound, in real browsers."""

import shutil

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from earmap.building import build
from earmap_core.study import open_study
from tests.experiment.listener.browser import NO_PRACTICE, QUICK, TAP, Listener
from tests.experiment.listener.calls import table
from tests.experiment.listener.firefox import ENTER, firefox
from tests.support import missing


@pytest.mark.parametrize("origin", ["url", "insecure_url"])
def test_a_whole_run_with_a_reload_exports_exactly_its_answers(make_study, serve, page, origin):
    study = make_study(QUICK, ["hidden-a", "hidden-b", "hidden-c", "hidden-d"])
    traffic = []
    page.on("requestfinished", lambda request: traffic.append(request.url))
    page.route("**/api/run", lambda route: relay(route, traffic))
    listener = Listener(page, getattr(serve(study), origin)).begin("Jörg")
    assert page.evaluate("isSecureContext") == (origin == "url")
    listener.rate(1, 2, 3)
    listener.press("practice_done")
    listener.rate(9, 8)
    assert listener.ready() == "Pair 3 of 6"
    assert sum("/sounds/" in url for url in traffic) == 4
    page.reload()
    listener.press("resume")
    assert listener.ready() == "Pair 3 of 6"
    listener.rate(7, "r", "r")
    listener.ready()
    page.get_by_role("button", name="6").click()
    listener.rate(5, 4)
    listener.at("finished")

    ratings = table(study)
    assert ratings.similarity.tolist() == [9, 8, 7, 6, 5, 4]
    assert ratings.replays.tolist() == [0, 0, 1, 2, 0, 0]
    assert ratings.response_ms[3] >= 2 * 180
    assert set(ratings.status) == {"finished"}
    assert table(study, "practice").similarity.tolist() == [1, 2, 3]
    assert table(study, "participants").code.tolist() == ["Jörg"]
    assert "hidden-" not in "".join(traffic) + page.content()


def relay(route, traffic):
    reply = route.fetch(url=route.request.url.replace("lab.test", "127.0.0.1"))
    traffic.append(reply.text())
    route.fulfill(response=reply)


def built_study(folder, *, channels, subtype):
    """Three noises of different lengths, through the real builder."""
    (folder / "sounds").mkdir()
    for number in range(3):
        noise = np.random.default_rng(number).normal(0, 0.1, (4000 + 777 * number, channels))
        soundfile.write(folder / "sounds" / f"n{number}.wav", noise, 44_100, subtype)
    toml = f"[stimuli]\ngap_ms = 30\nbit_depth = {subtype[-2:]}\n"
    toml += "[experiment]\npractice_trials = 0\npause_ms = 300"
    (folder / "study.toml").write_text(toml, encoding="utf-8")
    build(folder / "sounds", study=folder, ready=True, workers=1)
    return open_study(folder)


RENDER_OFFLINE = """async (number) => {
  const { sourceFor } = await import("./listener/player.js");
  const buffer = tap.started[number];
  const context = new OfflineAudioContext(buffer.numberOfChannels, buffer.length + 500, 44100);
  sourceFor(context, buffer).start();
  const rendered = await context.startRendering();
  return [...Array(buffer.numberOfChannels).keys()].map((c) => [...rendered.getChannelData(c)]);
}"""


@pytest.mark.parametrize(("channels", "subtype"), [(1, "PCM_16"), (2, "PCM_24")])
def test_what_is_played_equals_the_pair_file(tmp_path, host, chromium, channels, subtype):
    study = built_study(tmp_path, channels=channels, subtype=subtype)
    with chromium.new_context(bypass_csp=True) as context:
        context.add_init_script(path=TAP)
        listener = Listener(context.new_page(), f"http://127.0.0.1:{host(study)}").open()
        listener.type_code()
        listener.page.wait_for_function("() => tap.ready")
        listener.press("instructions")
        for count in [1, 2, 3]:
            listener.page.wait_for_function(f"() => tap.bursts.length == {count}")
            listener.rate(5)
        listener.at("finished")
        for number, trial in enumerate(table(study).itertuples()):
            path = study.stimuli_folder / "pairs" / f"{trial.a}__{trial.b}.wav"
            pair, _ = soundfile.read(path, always_2d=True)
            assert soundfile.info(path).subtype == subtype
            offline = np.array(listener.page.evaluate(RENDER_OFFLINE, number)).T
            np.testing.assert_array_equal(offline, np.pad(pair, [(0, 500), (0, 0)]))
            live = np.array(listener.page.evaluate(f"tap.bursts[{number}].samples"))
            audible = np.flatnonzero(np.abs(live) > 1e-9)
            live = live[audible[0] : audible[-1] + 1]
            np.testing.assert_allclose(live, np.trim_zeros(pair[:, 0]), rtol=0, atol=1e-7)


def test_no_rating_is_taken_until_the_pair_has_played_to_its_end(make_study, visit, page):
    study = make_study(NO_PRACTICE, 2, sound_s=0.3)
    page.add_init_script(path=TAP)
    # The sound card goes away just as the first pair starts, as when a call comes in.
    page.add_init_script(
        """const original = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (when) {
          original.call(this, when);
          if (tap.started.length == 1) this.context.suspend();
          dispatchEvent(new KeyboardEvent("keydown", { key: "1" }));
          document.dispatchEvent(new KeyboardEvent("keydown", { key: "1" }));
          document.querySelector(".answers button").click();
        };"""
    )
    listener = visit(study).open()
    listener.at("code")
    assert page.evaluate("tap.context === undefined")
    listener.begin()
    expect(page.locator(".blocked")).to_be_visible()
    page.keyboard.press("2")
    page.get_by_role("button", name="3").click(force=True)
    page.get_by_role("button", name="Play", exact=True).click()
    listener.rate(4)
    listener.at("finished")
    assert table(study)[["similarity", "replays"]].to_numpy().tolist() == [[4, 0]]


def test_a_held_key_or_a_double_click_rates_one_trial_only(make_study, visit, page):
    study = make_study(NO_PRACTICE)
    listener = visit(study).begin()

    def only_once(first, again, progress):
        listener.ready()
        first()
        assert listener.ready() == progress
        again()
        assert listener.ready() == progress

    only_once(lambda: page.keyboard.down("3"), lambda: page.keyboard.down("3"), "Pair 2 of 6")
    page.keyboard.up("3")
    four = page.get_by_role("button", name="4")

    def second_click():
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    only_once(four.click, second_click, "Pair 3 of 6")
    enter = page.keyboard.down
    only_once(lambda: enter("Enter"), lambda: enter("Enter"), "Pair 4 of 6")
    listener.delivered()
    assert table(study).similarity.tolist() == [3, 4, 4]


def test_a_sound_that_fails_is_named_and_fetched_again(make_study, visit, page):
    study = make_study(NO_PRACTICE, 2)
    faults = [
        lambda route: route.fulfill(body="<h1>Hotel Wi-Fi</h1>"),
        lambda route: route.fulfill(body=(study.stimuli_folder / "0.wav").read_bytes()[:500]),
    ]
    page.route("**/sounds/*", lambda route: faults.pop()(route) if faults else route.abort())
    listener = visit(study).begin()
    expect(page.locator(".cue")).to_have_text("Sound 1 of 2 could not be loaded. Trying again.")
    page.unroute("**/sounds/*")
    listener.rate(5)
    listener.at("finished")


def test_the_first_of_many_trials_starts_before_the_other_sounds_have_come(make_study, visit, page):
    study = make_study(NO_PRACTICE + "trials_per_listener = 150", 100)
    asked = []

    def only_two(route):
        asked.append(route)
        if len(asked) <= 2:
            route.continue_()

    page.route("**/sounds/*", only_two)
    listener = visit(study).begin()
    listener.rate(5)
    expect(page.locator(".cue")).to_have_text("Loading sounds: 2 of 100")
    assert len(asked) <= 4


def test_a_96_khz_sound_card_works_and_is_recorded(make_study, host, chromium, sound_card):
    study = make_study(NO_PRACTICE, 2)
    program = shutil.which("chromium") or missing("Chromium is not installed as `chromium`")
    with chromium.browser_type.launch(executable_path=program, env=sound_card) as browser:
        listener = Listener(browser.new_page(), f"http://127.0.0.1:{host(study)}").begin()
        listener.rate(5)
        listener.at("finished")
    assert table(study).device_rate_hz.tolist() == [96_000]


def test_the_default_protocol_in_firefox(make_study, host, sound_card, tmp_path):
    study = make_study(QUICK, 3)
    url = f"http://lab.test:{host(study)}/"
    with firefox(tmp_path / "profile", sound_card) as browser:
        browser.open(url)
        assert browser.evaluate("isSecureContext")["value"] is False
        browser.evaluate("AudioContext.prototype.getOutputTimestamp = null")  # it can freeze a tab
        browser.find("[data-page=code] input:focus")
        browser.type("P01" + ENTER)
        browser.click("[data-page=instructions] .primary")
        browser.rate(1, 2, 3)
        browser.click("[data-page=practice_done] .primary")
        browser.rate(9)
        browser.open(url)
        browser.click("[data-page=resume] .primary")
        browser.rate(8, 7)
        browser.find("[data-page=finished]")
    assert table(study).similarity.tolist() == [9, 8, 7]
    assert set(table(study).device_rate_hz) == {96_000}
