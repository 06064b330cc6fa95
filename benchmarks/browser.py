"""In Chromium: how punctually the next pair starts, and the mood browser with 10,000 tracks."""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

import earmap
from benchmarks.harness import EARMAP, row
from benchmarks.serving import running
from tests.experiment.listener.browser import TAP, Listener
from tests.experiment.servers import free_port
from tests.experiment.studies import write_study

PAUSE_MS = 800
TRIALS = 40
FRAMES = """async () => {
  const canvas = document.querySelector("canvas"), { x, y } = canvas.getBoundingClientRect();
  const times = [];
  for (let frame = 0; frame < 180; frame++) {
    const turn = { deltaY: frame % 60 < 30 ? -40 : 40, clientX: x + 200, clientY: y + 200 };
    canvas.dispatchEvent(new WheelEvent("wheel", turn));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times;
}"""


def punctuality(browser, folder, stimuli):
    """From a key press to the first sample at the sound card, as an audio worklet sees it."""
    settings = "[experiment]\npractice_trials = 0\ntrials_per_listener = 171"
    study, port = write_study(folder / str(stimuli), settings, stimuli), free_port()
    with (
        running([*EARMAP, "serve", "--study", study.folder, "--port", port], port),
        browser.new_context(bypass_csp=True) as context,
    ):
        context.add_init_script(path=TAP)
        listener = Listener(context.new_page(), f"http://127.0.0.1:{port}").open()
        start = time.perf_counter()
        listener.type_code()
        listener.at("instructions")
        sign_up_s = time.perf_counter() - start
        listener.page.wait_for_function("() => tap.ready")
        listener.press("instructions")
        listener.rate(*[5] * TRIALS)
        listener.page.wait_for_function(f"() => tap.bursts.length > {TRIALS}")
        keys, starts = listener.page.evaluate("[tap.keys, tap.bursts.map((b) => b.heardAt)]")
    off_ms = np.abs(np.subtract(starts[1 : TRIALS + 1], keys[-TRIALS:]) - PAUSE_MS)
    error = f"median {np.median(off_ms):.1f} ms off, at most {off_ms.max():.1f} ms"
    row(f"{stimuli} stimuli", f"sign-up {sign_up_s:.2f} s", f"next pair {error}")


def moods(browser, folder, tracks=10_000):
    rng = np.random.default_rng(0)
    words = rng.choice(earmap.open_study(folder).settings.space.mood_words, 5 * tracks)
    table = pd.DataFrame({"track_id": np.arange(len(words)) % tracks, "tag": words})
    table.assign(count=rng.integers(100, size=len(words))).to_csv(folder / "tags.csv", index=False)
    result = earmap.map_moods(folder / "tags.csv", study=folder, weighting="counts")
    page, start = browser.new_page(), time.perf_counter()
    page.goto(result.files[0].as_uri())
    opening_s, frames_ms = time.perf_counter() - start, np.diff(page.evaluate(FRAMES))
    zooming = f"{1000 / frames_ms.mean():.0f} frames a second while zooming"
    row(f"moods.html, {tracks:,} distinct places", f"opens in {opening_s:.2f} s", zooming)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for count in (19, 190):
            punctuality(chromium, Path(scratch), count)
        moods(chromium, Path(scratch))
