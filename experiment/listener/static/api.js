// Requests to the server. Only the server's own JSON counts as a reply, not a proxy's page.

import { notify, sleep } from "./view.js";

const TIMEOUT_MS = 15000;

/** Rises to about five seconds, unevenly, so that a class does not return all at once. */
export const retryDelayMs = (failures) => Math.min(250 * 2 ** failures, 4000) * (1 + Math.random() / 4);

export const bearer = (token) => (token ? { Authorization: `Bearer ${token}` } : {});

/** The reply's body with its `status`, which is 0 if the server was not reached. */
export async function request(method, path, { token, body = {} }) {
  try {
    const response = await fetch(`api/${path}`, {
      method,
      headers: { "Content-Type": "application/json", ...bearer(token) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { ...(await response.json()), status: response.status };
  } catch {
    return { status: 0 };
  }
}

/** POST until the server either grants or refuses it. */
export async function ask(path, options) {
  for (let failures = 0; ; failures++) {
    const reply = await request("POST", path, options);
    if (reply.stage || (reply.error && reply.status < 500 && reply.status !== 429)) {
      notify("ask");
      return reply;
    }
    notify("ask", reply.status >= 500 ? "not_ready" : "connecting");
    await sleep(retryDelayMs(failures));
  }
}
