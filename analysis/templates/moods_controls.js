// Mouse, touch and keys on the plane.

const DRAG_PX = 4;
const KEY_STEP_PX = 20;
const ZOOM_STEP = 1.5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function listenToPointer(plane, { choose, hover }) {
  const { canvas } = plane;
  const pixelOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return { left: event.clientX - box.left, top: event.clientY - box.top };
  };
  const gap = (a, b) => Math.hypot(a.left - b.left, a.top - b.top);
  const held = new Map();
  let isDragging = false;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pixelOf(event));
    isDragging = held.size > 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [held.get(event.pointerId), pixelOf(event)];
    if (!before) return hover(plane.pointAt(now));
    isDragging ||= gap(before, now) > DRAG_PX;
    if (!isDragging) return;
    const other = [...held.values()].find((pixel) => pixel !== before);
    if (other) plane.zoomAbout(plane.pointAt(other), (gap(now, other) + 1) / (gap(before, other) + 1));
    else plane.pan(now.left - before.left, now.top - before.top);
    held.set(event.pointerId, now);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (held.delete(event.pointerId) && !isDragging) choose(plane.pointAt(pixelOf(event)));
  });
  canvas.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    plane.zoomAbout(plane.pointAt(pixelOf(event)), Math.exp(-pixels / 400));
  }, { passive: false });
}

function listenToKeys(plane, { choose, enter }) {
  const zoomIn = () => plane.zoomAbout(plane.marker, ZOOM_STEP);
  const zoomOut = () => plane.zoomAbout(plane.marker, 1 / ZOOM_STEP);
  const showAll = () => plane.showAll();
  const actions = { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: showAll, Enter: enter };
  for (const [key, [right, up]] of Object.entries(ARROWS)) {
    actions[key] = () => {
      const step = KEY_STEP_PX / plane.scale;
      choose({ x: plane.marker.x + right * step, y: plane.marker.y + up * step });
    };
  }
  plane.canvas.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
  document.getElementById("zoom-in").addEventListener("click", zoomIn);
  document.getElementById("zoom-out").addEventListener("click", zoomOut);
  document.getElementById("zoom-reset").addEventListener("click", showAll);
}
