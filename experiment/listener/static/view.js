// Putting one page at a time on the screen, and waiting for what the listener does there.

export const settings = JSON.parse(document.body.dataset.settings);

const main = document.querySelector("main");
const notices = new Map();
let halted = false;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const forever = new Promise(() => {});

const fill = (text, values) => text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

export const text = (name, values = {}) => fill(settings.texts[name], values);

/** Show a template of the document, given by its id or as an element. */
export function show(template, values = {}) {
  const source = typeof template === "string" ? document.getElementById(template) : template;
  const content = document.importNode(source.content, true);
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) walker.currentNode.data = fill(walker.currentNode.data, values);
  return mount(source.id, content.childNodes);
}

/** Show a page that the server has rendered. */
export function showRendered(name, html) {
  return mount(name, new DOMParser().parseFromString(html, "text/html").body.childNodes);
}

function mount(name, nodes) {
  const page = document.createElement("div");
  page.dataset.page = name;
  page.append(...nodes);
  if (halted) return page;
  main.replaceChildren(page);
  const heading = page.querySelector("h1");
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
  return page;
}

/** Show a last page, whose button reloads. Whatever was under way can show nothing more. */
export async function halt(name) {
  const page = show(name);
  halted = true;
  await pressed(page);
  location.reload();
}

export const setEnabled = (button, enabled) => button.setAttribute("aria-disabled", !enabled);

/** Resolve with the value of the next enabled button that is pressed within `element`. */
export function pressed(element) {
  return new Promise((resolve) => {
    element.addEventListener("click", function listener(event) {
      const button = event.target.closest("button");
      if (!button) return;
      element.removeEventListener("click", listener);
      resolve(button.value);
    });
  });
}

/** Resolve with a form's fields when it is next submitted. */
export function submitted(form) {
  return new Promise((resolve) => {
    form.onsubmit = () => resolve(Object.fromEntries(new FormData(form)));
  });
}

/** Set or, with no name, clear what `source` has to say at the foot of the page. */
export function notify(source, name) {
  if (name) notices.set(source, text(name));
  else notices.delete(source);
  const notice = document.getElementById("notice");
  const latest = [...notices.values()].pop() ?? "";
  if (notice.textContent !== latest) notice.textContent = latest;
}

addEventListener("submit", (event) => event.preventDefault());

// Neither a double click nor a held key may reach the page or trial that follows.
addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (button && (event.detail > 1 || button.getAttribute("aria-disabled") === "true")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.tagName !== "TEXTAREA") {
    event.preventDefault();
  }
});
