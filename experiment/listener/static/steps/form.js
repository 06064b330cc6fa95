// A page of text, with or without questions.

import { submitted, text } from "../view.js";

// Keeps a question named "submit" or "action" from hiding the form's own properties.
const FIELD_PREFIX = "answer-";

export default async function form(page, { refusal }) {
  page.querySelector(".problem").textContent = refusal ? text("invalid") : "";
  const fields = Object.entries(await submitted(page.querySelector("form")));
  return Object.fromEntries(fields.map(([name, value]) => [name.slice(FIELD_PREFIX.length), value]));
}
