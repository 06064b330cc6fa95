// Each sound is fetched once, in the order of need, and tried again until it has come.

import { bearer, retryDelayMs } from "./api.js";
import { sleep, text } from "./view.js";
import { decodeWav } from "./wav.js";

const AT_ONCE = 2;
const FIRST_TIMEOUT_MS = 20000;

export const stimulusUrl = (hash) => `sounds/${hash}.wav`;

// Shared, so that what one step has fetched serves the next and the trials.
const downloads = new Map();

function download(url, token) {
  if (downloads.has(url)) return downloads.get(url);
  const state = { failures: 0, done: false };
  state.firstTry = tryDownload(url, token, 0);
  state.blob = (async () => {
    let blob = await state.firstTry;
    while (!blob) {
      await sleep(retryDelayMs(state.failures++));
      blob = await tryDownload(url, token, state.failures);
    }
    state.done = true;
    return blob;
  })();
  downloads.set(url, state);
  return state;
}

async function tryDownload(url, token, failures) {
  try {
    const response = await fetch(url, {
      headers: bearer(token),
      cache: failures ? "reload" : "default",
      signal: AbortSignal.timeout(FIRST_TIMEOUT_MS * (failures + 1)),
    });
    const bytes = await response.arrayBuffer();
    decodeWav(bytes);
    return new Blob([bytes]); // which the browser may keep on disk
  } catch {
    return null;
  }
}

export class Sounds {
  /** Starts to fetch all `urls`. `token` is for sounds that a step makes for one listener. */
  constructor(urls, token) {
    this.urls = [...new Set(urls)];
    this.token = token;
    const queue = this.urls.values();
    const work = async () => {
      for (const url of queue) await download(url, token).firstTry;
    };
    for (let worker = 0; worker < AT_ONCE; worker++) work();
  }

  /** Resolve with the decoded sounds. While they are not here, `cue` says why. */
  async get(urls, cue) {
    const wanted = urls.map((url) => download(url, this.token));
    const before = cue.textContent;
    const reporting = setInterval(() => (cue.textContent = this.#describe(urls)), 300);
    const blobs = await Promise.all(wanted.map((state) => state.blob));
    clearInterval(reporting);
    cue.textContent = before;
    return Promise.all(blobs.map(async (blob) => decodeWav(await blob.arrayBuffer())));
  }

  #describe(wanted) {
    const total = this.urls.length;
    const failed = wanted.find((url) => downloads.get(url).failures && !downloads.get(url).done);
    if (failed) return text("loading_failed", { number: this.urls.indexOf(failed) + 1, total });
    const number = this.urls.filter((url) => downloads.get(url)?.done).length;
    return text("loading", { number, total });
  }
}
