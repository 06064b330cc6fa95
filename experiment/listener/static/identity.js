// Who is at this computer. A run is taken up again only by someone who says that it is theirs.

import { ask } from "./api.js";
import { browserShelf, randomId, tabShelf } from "./shelf.js";
import { forever, pressed, settings, show, submitted, text } from "./view.js";

// After this long, someone else may have sat down at the computer.
export const IDLE_MS = 10 * 60 * 1000;

const sameCode = (first, second) => first.localeCompare(second, "en", { sensitivity: "accent" }) === 0;

const linkedCode = new URLSearchParams(location.search).get(settings.code_parameter)?.trim();

/** Resolve with the run of the listener at this computer, including its `token`. */
export async function signIn() {
  const link = takeLink();
  let run, problem;
  if (link.resume) {
    run = await ask("resume", { body: { link: link.resume, token: randomId() } });
    if (run.error) [run, problem] = [null, "link_expired"];
  } else if (!link.preview) {
    run = await (linkedCode ? findRun(linkedCode) : fetchRun(tabShelf.get("token")));
  }
  if (run) {
    remember(run.token, run.code);
    if (["step", "trials"].includes(run.stage)) await confirmIdentity(run.code);
  }
  run ??= await signUp(link.preview, problem);
  tabShelf.remove("preview");
  remember(run.token, run.code);
  return run;
}

/** The run as the server has it now, or null if the server knows no such token. */
export async function fetchRun(token) {
  const run = token && (await ask("run", { token }));
  return run?.stage ? { ...run, token } : null;
}

export async function confirmIdentity(code) {
  if ((await pressed(show("resume", { code }))) === "no") await leave();
}

/** Resolve as `waiting` does, but ask who is there if that took long. */
export async function bySameListener(code, waiting) {
  const since = Date.now();
  const result = await waiting;
  if (Date.now() - since > IDLE_MS) await confirmIdentity(code);
  return result;
}

/** Hand the computer to the next listener. Answers that still wait are left where they are. */
export function leave({ keepLink = false } = {}) {
  tabShelf.remove("token");
  location.replace(location.pathname + (keepLink ? location.search : ""));
  return forever;
}

/** A dashboard's link works once, so it is taken out of the address bar and the history. */
function takeLink() {
  const { resume, preview } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  history.replaceState(null, "", location.pathname + location.search);
  // Kept until it is used: after a reload, a preview must not go on as a real run.
  if (preview) tabShelf.set("preview", preview);
  const link = { resume, preview: resume ? null : tabShelf.get("preview") };
  document.getElementById("preview").hidden = !link.preview;
  return link;
}

function remember(token, code) {
  browserShelf.set(`run:${token}`, code);
  tabShelf.set("token", token);
}

/** A real run that was begun under this code in this browser. */
async function findRun(code) {
  for (const key of browserShelf.keys("run:")) {
    if (!sameCode(browserShelf.get(key) ?? "", code)) continue;
    const run = await fetchRun(key.slice("run:".length));
    if (run && !run.preview && !["moved", "outdated"].includes(run.stage)) return run;
  }
  return null;
}

async function signUp(preview, problem) {
  const consent = await askConsent();
  let page;
  // Merely opening a link stores nothing: it takes a click, for consent or on the code.
  for (let code = consent && !problem ? linkedCode : null; ; code = null) {
    if (!code) {
      page ??= show("code");
      page.querySelector("input").value ||= linkedCode ?? "";
      page.querySelector(".problem").textContent = problem ? text(problem) : "";
      page.querySelector("input").focus();
      code = (await submitted(page.querySelector("form"))).code.trim();
    }
    const begun = !preview && (await findRun(code));
    if (begun && begun.stage !== "finished") {
      await confirmIdentity(begun.code);
      return begun;
    }
    const run = await enrol({ code, consent, preview });
    if (!run.error) return run;
    if (run.error === "closed") return show("closed"), forever;
    if (run.error === "consent_needed") return location.reload(), forever;
    problem = run.error in settings.texts ? run.error : "invalid";
  }
}

async function askConsent() {
  if (!document.getElementById("consent")) return false;
  if ((await pressed(show("consent"))) === "yes") return true;
  await pressed(show("declined"));
  return askConsent();
}

/** The token is made and kept here first, so that a lost reply does not cost the code. */
async function enrol(form) {
  const token = randomId();
  remember(token, form.code);
  const run = await ask("participants", { body: { ...form, token } });
  if (run.error) browserShelf.remove(`run:${token}`);
  return run;
}
