// Sounds played in turn. The listener may go on after hearing enough of them.

import * as player from "../player.js";
import { Sounds, stimulusUrl } from "../sounds.js";
import { pressed, setEnabled, text } from "../view.js";

const BETWEEN_MS = 500;

export default async function listening(page) {
  const find = (selector) => page.querySelector(selector);
  const cue = find(".cue");
  const urls = cue.dataset.sounds.split(" ").map(stimulusUrl);
  const sounds = new Sounds(urls);
  let heard = 0;
  let playing = null;

  async function playOn(signal) {
    do {
      const place = heard % urls.length;
      const dueAt = performance.now() + BETWEEN_MS;
      cue.textContent = text("sound_progress", { number: place + 1, total: urls.length });
      const buffer = player.join(await sounds.get([urls[place]], cue));
      if (!(await player.play(buffer, { dueAt, signal }))) return signal.aborted;
      setEnabled(find("#next"), ++heard >= Number(cue.dataset.mustHear));
    } while (heard % urls.length);
    return true;
  }

  find("#play").onclick = async ({ target }) => {
    if (playing) return playing.abort();
    playing = new AbortController();
    target.textContent = text("stop");
    find(".problem").textContent = "";
    if (!(await playOn(playing.signal))) find(".problem").textContent = text("sound_blocked");
    target.textContent = text("play");
    playing = null;
  };
  await pressed(find("#next"));
  playing?.abort();
  return {};
}
