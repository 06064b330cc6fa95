// Keeps the parts marked data-live up to date, and shows that a slow form is at work.

const INTERVAL_MS = 3000;
const follow = document.querySelector("#follow");

async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Refresh": "1" } });
  if (response.redirected) return location.reload(); // the login has expired
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const twin = fresh.getElementById(part.id);
    if (!part.isEqualNode(twin) && !part.contains(document.activeElement)) part.replaceWith(twin);
  }
}

async function keepRefreshing() {
  if (follow.checked && !document.hidden) {
    const answered = await refresh().then(() => true, () => false);
    document.querySelector("#offline").hidden = answered;
  }
  setTimeout(keepRefreshing, INTERVAL_MS);
}

if (follow) setTimeout(keepRefreshing, INTERVAL_MS);

for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", () => {
    Object.assign(button, { disabled: true, textContent: form.dataset.busy });
  });
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: label }));
}
