// A headphone check. The page collects choices; only the server knows the right ones.

import { Instrument } from "../instrument.js";
import * as player from "../player.js";
import { browserShelf } from "../shelf.js";
import { Sounds } from "../sounds.js";
import { pressed, setEnabled, settings, text } from "../view.js";

export default async function headphones(page, { token, path }) {
  const check = page.querySelector("#check");
  const total = Number(check.dataset.trials);
  const example = page.querySelector("#example");
  const urlOf = (number) => `api/${path}/sounds/${number}`;
  const numbers = [...Array(total + 1).keys()].slice(example ? 0 : 1);
  const sounds = new Sounds(numbers.map(urlOf), token);
  const load = async (number, cue) => player.join(await sounds.get([urlOf(number)], cue));

  const started = new AbortController();
  if (example) example.onclick = () => playExample(page, load, started.signal);
  await pressed(page.querySelector("#next"));
  started.abort();

  // Kept across reloads, so that each trial is heard once.
  const key = `check:${token}:${path}`;
  let { choices, heard } = browserShelf.get(key) ?? { choices: [], heard: 0 };
  const instrument = new Instrument(check);
  while (choices.length < total) {
    const number = choices.length + 1;
    const dueAt = performance.now() + settings.pause_ms;
    instrument.begin("check_progress", number, total);
    if (heard < number) await instrument.present(await load(number, instrument.cue), dueAt);
    heard = number;
    browserShelf.set(key, { choices, heard });
    choices.push(await instrument.answer());
    browserShelf.set(key, { choices, heard });
  }
  return { choices };
}

async function playExample(page, load, signal) {
  const [button, problem] = ["#example", ".problem"].map((selector) => page.querySelector(selector));
  setEnabled(button, false);
  if (await player.play(await load(0, problem), { signal })) setEnabled(page.querySelector("#next"), true);
  else problem.textContent = text("sound_blocked");
  setEnabled(button, true);
}
