// The listener's page: sign in, then do what the server says comes next, until the end.

import { bySameListener, fetchRun, leave, signIn } from "./identity.js";
import * as outbox from "./outbox.js";
import * as player from "./player.js";
import { browserShelf, onChangeElsewhere, randomId } from "./shelf.js";
import form from "./steps/form.js";
import headphones from "./steps/headphones.js";
import listening from "./steps/listening.js";
import { rateTrials } from "./trials.js";
import { forever, halt, pressed, settings, show, showRendered, sleep } from "./view.js";

const STEP_VIEWS = { form, headphones, listening };
const OVERRIDE_POLL_MS = 2000;
const QUIET_SAVE_MS = 400;

const STAGES = {
  async step(run) {
    const { name, view, attempt } = run.step;
    const path = `steps/${name}/${attempt}`;
    const page = showRendered(name, run.page);
    let refusal;
    do {
      const answering = STEP_VIEWS[view](page, { token: run.token, path, refusal });
      outbox.send(run.token, path, await bySameListener(run.code, answering));
      refusal = await outbox.emptied(run.token);
    } while (refusal === "invalid" && view === "form" && page.isConnected);
  },

  trials: rateTrials,

  async screened_out(run) {
    pressed(showRendered("screened_out", run.page)).then(leave);
    do await sleep(OVERRIDE_POLL_MS);
    while ((await fetchRun(run.token))?.stage === "screened_out");
  },

  async finished(run) {
    const page = showRendered("finished", run.page);
    if (!run.preview) page.querySelector("[data-follow]")?.click();
    await pressed(page).then(leave);
  },

  closed: () => (show("closed"), forever),
  moved: () => pressed(show("moved")).then(leave),
  outdated: () => pressed(show("outdated")).then(() => leave({ keepLink: true })),
};

function stopAt(page) {
  player.close();
  halt(page);
}

/** The newest tab takes the run; an older one stops and says so. */
function claimTab(token) {
  onChangeElsewhere(`tab:${token}`, () => stopAt("other_tab"));
  browserShelf.set(`tab:${token}`, randomId());
}

async function takePart() {
  outbox.onRunEnded(stopAt);
  outbox.deliver();
  const { token } = await signIn();
  claimTab(token);
  for (;;) {
    const saving = setTimeout(() => show("saving"), QUIET_SAVE_MS);
    await outbox.emptied(token);
    clearTimeout(saving);
    const run = await fetchRun(token);
    if (!run) return leave({ keepLink: true });
    if (run.setup !== settings.setup) return location.reload();
    document.getElementById("preview").hidden = !run.preview;
    await STAGES[run.stage](run);
  }
}

// A page that comes back from the browser's history has missed whatever happened since.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("hashchange", () => /^#(resume|preview)=/.test(location.hash) && location.reload());

takePart().catch((error) => {
  halt("failed");
  throw error;
});
