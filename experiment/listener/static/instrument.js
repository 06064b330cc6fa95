// The screen on which something is heard and then answered. It takes no answer until the end.

import * as player from "./player.js";
import { pressed, setEnabled, show, text } from "./view.js";

export class Instrument {
  #resolve = null;

  constructor(template) {
    this.page = show(template);
    this.cue = this.find(".cue");
    this.slider = this.find("input[type=range]");
    this.buttons = [...this.page.querySelectorAll(".answers button")];
    this.replayButton = this.find("#replay");
    for (const button of this.buttons) button.onclick = () => this.#choose(button);
    this.replayButton?.addEventListener("click", () => this.#give("replay"));
    if (this.slider) this.slider.oninput = this.slider.onpointerdown = () => this.#sliderMoved();
    // Assigned, not added, so that no earlier screen's handler is left over.
    document.onkeydown = (event) => void this.#key(event);
    this.#setOpen(false);
  }

  find(selector) {
    return this.page.querySelector(selector);
  }

  /** Begin question `number` of `total`; `label` names the text that says so. */
  begin(label, number, total) {
    this.find("#progress").textContent = text(label, { number, total });
    Object.assign(this.find("progress"), { max: total, value: number - 1 });
    this.cue.textContent = text("listen");
    if (!this.slider) return;
    this.slider.value = (Number(this.slider.max) + 1) / 2;
    this.find("output").value = "";
  }

  /** Resolve once the buffer has been played to its end, asking for a gesture if it takes one. */
  async present(buffer, dueAt = 0) {
    this.cue.textContent = text("listen");
    // The last choice stays lit for a moment, but is gone before the sound starts.
    setTimeout(() => this.#clearChoice(), Math.min(250, dueAt - performance.now()));
    while (!(await player.play(buffer, { dueAt }))) {
      const blocked = this.find(".blocked");
      blocked.hidden = false;
      this.find(".spoken").textContent = text("sound_blocked");
      blocked.querySelector("button").focus();
      await pressed(blocked);
      blocked.hidden = true;
      this.find("h1").focus();
    }
  }

  /** Resolve with the number chosen, "replay", or "idle" after `idleMs` without either. */
  async answer({ mayReplay = false, idleMs } = {}) {
    this.#setOpen(true, mayReplay);
    const timer = idleMs && setTimeout(() => this.#give("idle"), idleMs);
    const answer = await new Promise((resolve) => (this.#resolve = resolve));
    clearTimeout(timer);
    return answer;
  }

  #give(answer) {
    const resolve = this.#resolve;
    this.#resolve = null;
    this.#setOpen(false);
    resolve?.(answer);
  }

  #choose(button) {
    button.classList.add("chosen");
    this.#give(Number((this.slider ?? button).value));
  }

  #clearChoice() {
    this.find(".chosen")?.classList.remove("chosen");
  }

  #setOpen(open, mayReplay = false) {
    // A slider must be touched, or its middle would be given for nothing.
    const settled = !this.slider || this.find("output").value !== "";
    for (const button of this.buttons) setEnabled(button, open && settled);
    if (this.replayButton) setEnabled(this.replayButton, mayReplay);
    if (this.slider) this.slider.disabled = !open;
    if (open) this.slider?.focus();
    if (open) this.cue.textContent = text("answer_now");
    this.cue.classList.toggle("ready", open);
    const spoken = `${this.find("#progress").textContent}. ${text("answer_now")}`;
    this.find(".spoken").textContent = open ? spoken : "";
  }

  #sliderMoved() {
    if (!this.#resolve) return;
    this.find("output").value = this.slider.value;
    setEnabled(this.buttons[0], true);
  }

  #key(event) {
    if (!this.page.isConnected || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key?.toLowerCase() === "r") return this.replayButton?.click();
    if (event.key === "Enter" && event.target === this.slider) return this.buttons[0].click();
    // By the key's place too, since French keyboards need Shift for digits.
    const digit = /^(\d)$/.exec(event.key) ?? /^Digit(\d)$/.exec(event.code);
    if (!digit || this.slider || this.buttons.length > 10) return;
    this.buttons[(Number(digit[1]) + 9) % 10]?.click();
  }
}
