"""moods.html in a real browser, opened from disk."""

import shutil

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from scipy.spatial.distance import cdist

from analysis.tag_space.moods_command import map_moods
from tests.space.corpora import write_tags

# Playing alone would pass on silence, so the decoded samples are measured too.
SOUND_LEVEL = """async () => {
  const context = new AudioContext(), analyser = context.createAnalyser();
  const audio = document.querySelector("audio"), samples = new Float32Array(2048);
  context.createMediaElementSource(audio).connect(analyser).connect(context.destination);
  while (!audio.ended && samples.every((sample) => Math.abs(sample) < 0.01)) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    analyser.getFloatTimeDomainData(samples);
  }
  return Math.max(...samples.map(Math.abs));
}"""
HOSTILE = '</script><img src=x onerror="throw 1">'


@pytest.fixture(scope="module")
def music(data, tmp_path_factory):
    folder = data / "music"
    return map_moods(
        folder / "tags.csv", audio=folder / "audio", study=tmp_path_factory.mktemp("m")
    )


def titles(page):
    return page.locator("#tracks strong").all_text_contents()


def play_first(page):
    page.locator(".play").first.click()
    page.wait_for_function("document.querySelector('audio').currentTime > 0.05")


def picture(page):
    return page.locator("canvas").evaluate(
        "(canvas) => new Promise(requestAnimationFrame).then(() => canvas.toDataURL())"
    )


def test_a_mood_lists_its_nearest_tracks_and_they_play_offline(page, music):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(music.files[0].as_uri())
    page.locator("#moods").get_by_text("sadness").click()
    word = music.plane.words.set_index("word").loc[["sadness"], ["dim1", "dim2"]]
    nearest = music.plane.tracks.iloc[
        cdist(word, music.plane.tracks[["dim1", "dim2"]])[0].argsort()
    ]
    assert titles(page)[:10] == list(nearest["title"][:10])
    play_first(page)
    assert page.evaluate("document.querySelector('audio').currentSrc").endswith(
        f"/{nearest['track_id'].iloc[0]}.mp3"
    )
    expect(page.locator(".play").first).to_have_attribute("aria-pressed", "true")
    page.locator(".play").first.click()
    assert page.evaluate("document.querySelector('audio').paused")
    assert all(url.startswith(("file:", "data:")) for url in requests)


def test_pointing_panning_and_zooming(page, music):
    page.goto(music.files[0].as_uri())
    box = page.locator("canvas").bounding_box()
    left, top = round(box["x"]) + 250, round(box["y"]) + 200
    opening = titles(page)
    page.mouse.click(left, top)
    chosen, whole = titles(page), picture(page)
    assert chosen != opening
    expect(page.locator("#under-pointer")).to_contain_text(chosen[0])
    page.mouse.wheel(0, -400)
    page.mouse.down()
    page.mouse.move(left + 90, top + 60, steps=3)
    page.mouse.up()
    assert picture(page) != whole and titles(page) == chosen
    # Zooming keeps the point under the pointer, and dragging takes it along.
    page.mouse.click(left + 90, top + 60)
    assert titles(page) == chosen
    page.mouse.click(left, top)
    assert titles(page) != chosen


def test_the_keyboard_alone_is_enough(page, music):
    page.goto(music.files[0].as_uri())
    opening = titles(page)
    for key in ["Tab", "ArrowLeft", "ArrowLeft", "ArrowUp"]:
        page.keyboard.press(key)
    whole = picture(page)
    assert titles(page) != opening
    page.keyboard.press("+")
    assert picture(page) != whole
    page.keyboard.press("0")
    assert picture(page) == whole
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.wait_for_function("document.querySelector('audio').currentTime > 0.05")
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_songs_still_play_after_a_move(page, data, tmp_path):
    study, outside = tmp_path / "study", tmp_path / "songs #1 é"
    for folder, name in [(study / "songs", "in 100%"), (outside, "out 2.0")]:
        folder.mkdir(parents=True)
        shutil.copy(data / "music" / "audio" / "rock_001.mp3", folder / f"{name}.mp3")
    tags = {"inside": ["calm"], "outside": ["sad"], "silent": ["calm", "sad"]}
    paths = ["songs/in 100%.mp3", outside / "out 2.0.mp3", ""]
    path = write_tags(study / "tags.csv", tags, path=paths)
    assert "1 of the 3 tracks" in map_moods(path, moods="calm,sad", study=study).notes[-1]
    (tmp_path / "deeper").mkdir()
    moved = (study.rename(tmp_path / "deeper" / "moved") / "tags" / "moods.html").as_uri()
    for name in ["inside", "outside"]:
        page.goto(moved)
        assert page.locator(".play").count() == 2
        page.fill("#search", name)
        play_first(page)

    renamed = outside.rename(tmp_path / "renamed")
    page.goto(moved)
    page.fill("#search", "outside")
    page.click(".play")
    expect(page.locator("#playing")).to_contain_text("out 2.0.mp3 has moved")
    page.set_input_files("#locate input", renamed)
    page.wait_for_function("document.querySelector('audio').currentTime > 0.05")
    assert page.evaluate(SOUND_LEVEL) >= 0.01


def test_each_of_ten_thousand_coinciding_tracks_can_be_reached(page, tmp_path):
    moods = np.array(["calm", "sad", "dark", "love"])
    rng = np.random.default_rng(0)
    tags = {f"t{number}": set(rng.choice(moods, 2)) for number in range(10_000)}
    tags |= {f"s{number}": ["sunny", "love"] for number in range(100)}
    names = [*list(tags)[:-1], f"Flûte {HOSTILE}"]
    result = map_moods(write_tags(tmp_path / "tags.csv", tags, title=names), study=tmp_path)
    page.goto(result.files[0].as_uri())
    assert not page.locator("#player").is_visible()
    page.fill("#search", "flute")
    assert titles(page) == names[-1:]
    page.click(".name")
    expect(page.locator("#status")).to_contain_text("The first 100 tracks lie on one spot")
    page.click("#more")
    page.click("#more")
    assert titles(page)[0] == names[-1] and set(titles(page)[:100]) == set(names[-100:])
    assert page.locator("img").count() == 0
    page.fill("#search", "nothing like it")
    expect(page.locator("#status")).to_contain_text("No track matches")
