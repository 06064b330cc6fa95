// Joins the plane, the search, the list of nearest tracks and the player.

const FIRST_ROWS = 30;
const byId = (id) => document.getElementById(id);
const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
const searchable = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const counted = (count) => `${count.toLocaleString("en")} ${count === 1 ? "track" : "tracks"}`;

const data = JSON.parse(byId("data").textContent);
const words = data.words.map(([text, x, y]) => ({ text, x, y }));
const places = new Map();
const tracks = data.tracks.map(readTrack);
const plane = new Plane(byId("plane"), words, [...places.values()]);
const player = new Player(byId("player"), showPlaying);
const playButtons = new Map();
let matches = tracks;
let listed = [];

function readTrack([id, artist, title, x, y, moods], index) {
  const key = `${x} ${y}`;
  if (!places.has(key)) places.set(key, { x, y, count: 0, isMatch: true });
  const place = places.get(key);
  place.count++;
  const [folder, file] = data.songs[index] ?? [];
  return {
    place,
    title: title || id,
    name: [artist, title || id].filter(Boolean).join(" – "),
    details: [artist, moods.replaceAll(" ", ", ")].filter(Boolean).join(" · "),
    text: searchable(`${id} ${artist} ${title} ${moods}`),
    addresses: file ? data.folders[folder].map((address) => address + file) : [],
  };
}

function nearest(items, point, placeOf = (item) => item) {
  return items.reduce((a, b) => (distance(placeOf(b), point) < distance(placeOf(a), point) ? b : a));
}

function choose(point) {
  plane.mark(point);
  listed = matches
    .map((track) => ({ track, away: distance(track.place, point) }))
    .sort((a, b) => a.away - b.away)
    .map(({ track }) => track);
  playButtons.clear();
  byId("tracks").replaceChildren();
  byId("tracks").parentElement.scrollTop = 0;
  showRows(FIRST_ROWS);
  showMoods(point);
  byId("status").textContent = describeList(point);
}

function describeList(point) {
  if (!listed.length) return "No track matches the search.";
  const together = listed.filter((track) => track.place === listed[0].place).length;
  const start = matches === tracks ? `Nearest mood: ${nearest(words, point).text}.` : `${counted(listed.length)} found.`;
  return `${start} ${together > 1 ? `The first ${counted(together)} lie on one spot.` : "The nearest come first."}`;
}

function showMoods(point) {
  const focused = words.find((word) => word.button === document.activeElement);
  const byDistance = [...words].sort((a, b) => distance(a, point) - distance(b, point));
  byId("moods").replaceChildren(...byDistance.map((word) => word.button));
  focused?.button.focus();
}

function showRows(count) {
  const list = byId("tracks");
  const rows = listed.slice(list.children.length, list.children.length + count).map(trackRow);
  list.append(...rows);
  byId("more").hidden = list.children.length === listed.length;
  showPlaying();
  return rows;
}

function trackRow(track) {
  const row = byId("track-row").content.firstElementChild.cloneNode(true);
  const [play, name] = row.querySelectorAll("button");
  name.querySelector("strong").textContent = track.title;
  name.querySelector("span").textContent = track.details;
  name.title = `Go to ${track.title} (${track.details})`;
  name.addEventListener("click", () => goTo(track));
  if (track.addresses.length) {
    play.setAttribute("aria-label", `Play ${track.name}`);
    play.addEventListener("click", () => player.toggle(track));
    playButtons.set(track, play);
  } else {
    play.remove();
  }
  return row;
}

// Shows a track at the head of the list, among all its neighbours.
function goTo(track) {
  tracks.unshift(...tracks.splice(tracks.indexOf(track), 1));
  byId("search").value = "";
  search();
  choose(track.place);
  focusList();
}

function search() {
  const terms = searchable(byId("search").value).split(/\s+/).filter(Boolean);
  matches = terms.length ? tracks.filter((track) => terms.every((term) => track.text.includes(term))) : tracks;
  for (const place of places.values()) place.isMatch = false;
  for (const track of matches) track.place.isMatch = true;
}

function focusList() {
  byId("tracks").querySelector("button")?.focus();
}

function showPlaying() {
  for (const [track, button] of playButtons) button.setAttribute("aria-pressed", track === player.playing);
  plane.playing = player.playing?.place;
  plane.redraw();
}

function hover(point) {
  const label = byId("under-pointer");
  label.hidden = !point || !matches.length;
  if (label.hidden) return;
  const track = nearest(matches, point, (each) => each.place);
  const others = track.place.count > 1 ? ` and ${(track.place.count - 1).toLocaleString("en")} more` : "";
  label.textContent = `${nearest(words, point).text} · ${track.name}${others}`;
}

for (const word of words) {
  word.button = Object.assign(document.createElement("button"), { type: "button", textContent: word.text });
  word.button.addEventListener("click", () => choose(word));
}
listenToPointer(plane, { choose, hover });
listenToKeys(plane, { choose, enter: focusList });
byId("search").addEventListener("input", () => {
  search();
  const typed = searchable(byId("search").value.trim());
  choose(words.find((word) => searchable(word.text) === typed) ?? plane.marker);
});
byId("more").addEventListener("click", () => {
  showRows(byId("tracks").children.length)[0].querySelector("button").focus();
});
search();
choose(plane.marker);
