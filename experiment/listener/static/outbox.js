// Answers wait here, in the browser's storage, until the server says that it has them.
// Each has a key and a token of its own, so tabs and listeners cannot overwrite each other's.

import { request, retryDelayMs } from "./api.js";
import { browserShelf, randomId } from "./shelf.js";
import { notify, sleep } from "./view.js";

const NEVER_ACCEPTED = ["invalid", "out_of_order", "unknown_step", "unknown_trial"];

const ownTokens = new Set();
// Tokens that this server does not know. Their answers stay, for the study that they belong to.
const strangers = new Set();
const refusals = new Map();
let delivering = false;
let watchers = [];
let stopRun = () => {};

/** Call back with the name of a last page if rating on would be in vain. */
export function onRunEnded(callback) {
  stopRun = callback;
}

function waiting() {
  const answers = browserShelf.keys("answer:").map((key) => ({ key, ...browserShelf.get(key) }));
  return answers.filter(({ token }) => token && !strangers.has(token));
}

/** The paths of a listener's answers that the server may not have yet. */
export function waitingPaths(token) {
  return waiting().flatMap((answer) => (answer.token === token ? [answer.path] : []));
}

/** Queue an answer. Returns whether it would survive the closing of the page. */
export function send(token, path, body) {
  ownTokens.add(token);
  refusals.delete(token);
  const kept = browserShelf.set(`answer:${Date.now()}:${randomId()}`, { token, path, body });
  deliver();
  return kept;
}

/** Resolve when none of a listener's answers waits any more, with the last one's refusal if any. */
export async function emptied(token) {
  while (waitingPaths(token).length) {
    const changed = new Promise((resolve) => watchers.push(resolve));
    deliver();
    await changed;
  }
  return refusals.get(token);
}

export async function deliver() {
  if (delivering) return;
  delivering = true;
  let failures = 0;
  for (let answer; (answer = waiting()[0]); ) {
    const trouble = await deliverOne(answer);
    // "You can carry on" would be untrue while the page itself waits.
    notify("outbox", trouble === "offline" && watchers.length ? "connecting" : trouble);
    failures = trouble ? failures + 1 : 0;
    wakeWatchers();
    if (trouble) await sleep(retryDelayMs(failures - 1));
  }
  delivering = false;
  notify("outbox");
  wakeWatchers();
}

/** Returns the name of the notice to show if the answer must be sent again. */
async function deliverOne({ key, token, path, body }) {
  const reply = await request("PUT", path, { token, body });
  if (NEVER_ACCEPTED.includes(reply.error)) setAside({ key, token, path, body }, reply.error);
  else if (reply.error === "unknown_token" && !ownTokens.has(token)) return void strangers.add(token);
  else if (!reply.stored && reply.error !== "conflict") return reply.error ? "not_saving" : "offline";
  browserShelf.remove(key);
  if (reply.moved && ownTokens.has(token)) stopRun("moved");
}

/** As after a backup was restored. Sent later, the answer could meet another pair in its place. */
function setAside({ key, token, path, body }, error) {
  refusals.set(token, error);
  browserShelf.set(`refused:${key}`, { token, path, body, error });
  if (path.startsWith("trials/") && ownTokens.has(token)) stopRun("failed");
}

function wakeWatchers() {
  for (const wake of watchers) wake();
  watchers = [];
}
