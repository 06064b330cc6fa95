// Playing sounds through Web Audio, unchanged and on time.

import { settings } from "./view.js";

const START_TIMEOUT_MS = 2000;
// Asking for the output's time stamp can freeze a Firefox tab, about once in 30 starts of the sound.
const MAY_ASK_LATENCY = !navigator.userAgent.includes("Firefox");

let context;
let deviceRate;
let closed = false;

export const deviceRateHz = () => Math.round(deviceRate);

/** One buffer of the sounds in turn, with `gapFrames` of silence between them. */
export function join(sounds, gapFrames = 0) {
  const length = sounds.reduce((sum, sound) => sum + sound.channels[0].length + gapFrames, -gapFrames);
  const [{ rate, channels }] = sounds;
  const buffer = new AudioBuffer({ length, sampleRate: rate, numberOfChannels: channels.length });
  let at = 0;
  for (const sound of sounds) {
    sound.channels.forEach((samples, channel) => buffer.copyToChannel(samples, channel, at));
    at += sound.channels[0].length + gapFrames;
  }
  return buffer;
}

export function sourceFor(target, buffer) {
  const source = new AudioBufferSourceNode(target, { buffer });
  source.connect(target.destination);
  return source;
}

/** Resolve with whether the buffer was played to its end. `dueAt` is on performance.now()'s clock. */
export async function play(buffer, { dueAt = 0, signal } = {}) {
  if (!(await running()) || signal?.aborted) return false;
  const source = sourceFor(context, buffer);
  const listening = new AbortController();
  const heard = await new Promise((resolve) => {
    const options = { signal: listening.signal };
    source.addEventListener("ended", () => resolve(context.state === "running"), options);
    context.addEventListener("statechange", () => context.state === "running" || resolve(false), options);
    signal?.addEventListener("abort", () => resolve(false), options);
    source.start(contextTimeOf(dueAt));
  });
  listening.abort();
  source.disconnect();
  return heard;
}

export function close() {
  if (!closed) context?.close();
  closed = true;
}

function contextTimeOf(dueAt) {
  const { contextTime, performanceTime } = MAY_ASK_LATENCY ? context.getOutputTimestamp() : {};
  const [clock, moment] = contextTime ? [contextTime, performanceTime] : [context.currentTime, performance.now()];
  // After the computer has slept, that stamp may be so old that the start would be hours away.
  const latest = context.currentTime + (dueAt - performance.now()) / 1000;
  // A start between two frames would be interpolated.
  const frame = Math.round(Math.min(clock + (dueAt - moment) / 1000, latest) * context.sampleRate);
  return Math.max(frame, 0) / context.sampleRate;
}

async function running() {
  if (closed || !context) return false;
  if (context.state !== "running") {
    const timeout = new Promise((resolve) => setTimeout(resolve, START_TIMEOUT_MS));
    await Promise.race([context.resume().catch(() => {}), timeout]);
  }
  return context.state === "running";
}

/** Browsers let sound start only from within a click or a key press. */
function unlock() {
  if (closed) return;
  if (!context) {
    // Otherwise an iPhone's ring switch silences Web Audio.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    context = openContext();
  }
  if (context.state !== "running") context.resume().catch(() => {});
}

/** At the stimuli's rate if possible: the browser's output resampler is better than a source's. */
function openContext() {
  const native = new AudioContext();
  deviceRate = native.sampleRate;
  if (deviceRate === settings.sample_rate) return native;
  try {
    const matched = new AudioContext({ sampleRate: settings.sample_rate });
    native.close();
    return matched;
  } catch {
    return native;
  }
}

addEventListener("click", unlock, { capture: true });
addEventListener("keydown", () => context && unlock(), { capture: true });
