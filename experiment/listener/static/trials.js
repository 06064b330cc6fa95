// Instructions, practice and the pairs. Nothing here waits for the server but a missing sound.

import { IDLE_MS, bySameListener, confirmIdentity } from "./identity.js";
import { Instrument } from "./instrument.js";
import * as outbox from "./outbox.js";
import * as player from "./player.js";
import { browserShelf } from "./shelf.js";
import { Sounds, stimulusUrl } from "./sounds.js";
import { pressed, settings, show, text } from "./view.js";

export async function rateTrials(run) {
  const open = run.trials.filter((trial) => !trial.rated);
  const urlsOf = (trial) => [trial.a, trial.b].map((place) => stimulusUrl(run.sounds[place]));
  const sounds = new Sounds(open.flatMap(urlsOf));
  const practice = run.trials.filter((trial) => trial.practice).length;
  let instrument;
  let ratedAt;
  for (let next = 0; next < open.length; ) {
    const trial = open[next];
    const number = trial.index + 1 - (trial.practice ? 0 : practice);
    const total = trial.practice ? practice : run.trials.length - practice;
    const interlude = interludeBefore(trial, number);
    if (interlude) {
      const page = show(interlude, { number: number - 1, total, points: settings.scale_points });
      await bySameListener(run.code, pressed(page));
    }
    if (!instrument?.page.isConnected) {
      instrument = new Instrument("trial");
      ratedAt = performance.now();
    }
    instrument.begin(trial.practice ? "practice_progress" : "progress", number, total);
    labelReplay(instrument, 0);
    const pair = player.join(await sounds.get(urlsOf(trial), instrument.cue), settings.gap_frames);
    const answer = await rate(instrument, pair, ratedAt + settings.pause_ms, run.token, trial.index);
    ratedAt = performance.now();
    if (!answer) {
      await confirmIdentity(run.code);
      continue;
    }
    // With nowhere to keep the answer, the listener must wait for the server.
    if (!outbox.send(run.token, `trials/${trial.index}`, answer)) await outbox.emptied(run.token);
    next++;
  }
  browserShelf.remove(`heard:${run.token}`);
}

function interludeBefore(trial, number) {
  if (trial.index === 0) return "instructions";
  if (trial.practice) return null;
  if (number === 1) return "practice_done";
  return settings.break_every && (number - 1) % settings.break_every === 0 ? "break" : null;
}

/** Resolve with the answer to store, or with null if the listener has been away too long. */
async function rate(instrument, pair, dueAt, token, index) {
  // Hearing the pair again after a reload is a replay like any other.
  const earlier = browserShelf.get(`heard:${token}`);
  let replays = earlier?.index === index ? earlier.replays : -1;
  let heardAt;
  for (;;) {
    await instrument.present(pair, dueAt);
    heardAt ??= performance.now();
    browserShelf.set(`heard:${token}`, { index, replays: ++replays });
    const mayReplay = labelReplay(instrument, replays);
    const rating = await instrument.answer({ mayReplay, idleMs: IDLE_MS });
    if (rating === "idle") return null;
    if (rating === "replay") continue;
    const response_ms = Math.round(performance.now() - heardAt);
    return { rating, response_ms, replays, device_rate_hz: player.deviceRateHz() };
  }
}

/** Returns whether a replay is left. */
function labelReplay(instrument, replays) {
  const number = Math.max((settings.max_replays ?? Infinity) - replays, 0);
  instrument.replayButton.textContent = text(number < Infinity ? "replays_left" : "replay", { number });
  return number > 0;
}
