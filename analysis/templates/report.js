const SVG = "http://www.w3.org/2000/svg";
const { names, sounds } = JSON.parse(document.getElementById("stimuli").textContent);
const urls = new Map(sounds);
// One player, so that a click stops the sound before it.
const player = document.body.appendChild(new Audio());
const unmark = () => document.querySelector(".playing")?.classList.remove("playing");
player.addEventListener("ended", unmark);

function play(name, target) {
  unmark();
  target.classList.add("playing");
  player.src = urls.get(name);
  player.play().catch((error) => {
    if (error.name !== "AbortError") unmark();
  });
}

function addTarget(marker, label, name) {
  const target = document.createElementNS(SVG, "circle");
  target.setAttribute("cx", marker.getAttribute("x"));
  target.setAttribute("cy", marker.getAttribute("y"));
  target.setAttribute("r", 6);
  target.classList.add("stimulus");
  target.appendChild(document.createElementNS(SVG, "title")).textContent = name;
  marker.ownerSVGElement.append(target);
  if (!urls.has(name)) return;

  target.tabIndex = 0;
  target.setAttribute("role", "button");
  target.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    play(name, target);
  });
  for (const element of [target, label].filter(Boolean)) {
    element.classList.add("playable");
    element.addEventListener("click", () => play(name, target));
  }
}

// A map's markers come in the order of its section's stimuli.
for (const points of document.querySelectorAll("figure [id$='-points']")) {
  const stimuli = names[points.closest("figure").dataset.section];
  points.querySelectorAll("use").forEach((marker, index) => {
    const label = document.getElementById(points.id.replace(/points$/, `label-${index}`));
    addTarget(marker, label, stimuli[index]);
  });
}
