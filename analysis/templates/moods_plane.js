// Draws words and tracks on a canvas. Points are {x, y} in the plane; pixels are {left, top}.

const COLOURS = { track: "#1f5f8b", dimmed: "#c3c9cf", word: "#8a4b08", ink: "#1d2329", paper: "#f4f5f6" };
const MOST_ROUND_DOTS = 2000; // Beyond this, small dots are squares, which draw far faster.
const LABEL_HEIGHT = 18;

class Plane {
  constructor(canvas, words, places) {
    Object.assign(this, { canvas, words, places });
    this.context = canvas.getContext("2d");
    this.marker = { x: 0, y: 0 };
    this.playing = null;
    this.bounds = boundsOf([...words, ...places]);
    this.showAll();
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  // Pixels for a unit of the plane, the same along both axes.
  get scale() {
    const { clientWidth, clientHeight } = this.canvas;
    const { width, height } = this.bounds;
    return this.zoom * Math.min((0.85 * clientWidth) / width, (0.82 * clientHeight) / height);
  }

  projection() {
    const { scale, centre } = this;
    const [left, top] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    return ({ x, y }) => ({ left: left + (x - centre.x) * scale, top: top - (y - centre.y) * scale });
  }

  pointAt({ left, top }) {
    const origin = this.projection()({ x: 0, y: 0 });
    return { x: (left - origin.left) / this.scale, y: (origin.top - top) / this.scale };
  }

  showAll() {
    this.zoom = 1;
    this.centre = this.bounds.centre;
    this.redraw();
  }

  pan(right, down) {
    this.centre = { x: this.centre.x - right / this.scale, y: this.centre.y + down / this.scale };
    this.redraw();
  }

  zoomAbout(point, factor) {
    const before = this.projection()(point);
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.5), 10000);
    const after = this.projection()(point);
    this.pan(before.left - after.left, before.top - after.top);
  }

  // Moves the marker, and the view with it if the marker would be out of sight.
  mark(point) {
    this.marker = { x: point.x, y: point.y };
    if (!isWithin(this.projection()(point), this.canvas.clientWidth, this.canvas.clientHeight, 0)) {
      this.centre = this.marker;
    }
    this.redraw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.draw();
    });
  }

  draw() {
    const { canvas, context } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    const project = this.projection();
    const dots = this.places
      .map((place) => ({ place, pixel: project(place) }))
      .filter(({ pixel }) => isWithin(pixel, width, height, 20));
    drawDots(context, dots.filter(({ place }) => !place.isMatch), COLOURS.dimmed);
    drawDots(context, dots.filter(({ place }) => place.isMatch), COLOURS.track);
    if (this.playing) drawRing(context, project(this.playing), 8, COLOURS.track);
    drawRing(context, project(this.marker), 13, COLOURS.ink);
    const shown = this.words.map((word) => ({ text: word.text, ...project(word) }));
    drawWords(context, shown.filter((word) => isWithin(word, width, height, 0)), width);
  }
}

function boundsOf(points) {
  const [x, y] = ["x", "y"].map((axis) => {
    const low = points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    const high = points.reduce((most, point) => Math.max(most, point[axis]), -Infinity);
    return { middle: (low + high) / 2, span: Math.max(high - low, 1e-6) };
  });
  return { centre: { x: x.middle, y: y.middle }, width: x.span, height: y.span };
}

function isWithin({ left, top }, width, height, margin) {
  return left >= -margin && left <= width + margin && top >= -margin && top <= height + margin;
}

function drawDots(context, dots, colour) {
  const isCrowded = dots.length > MOST_ROUND_DOTS;
  context.fillStyle = colour;
  context.globalAlpha = isCrowded ? 0.35 : 0.55;
  for (const { place, pixel } of dots) {
    if (isCrowded && place.count < 4) {
      context.fillRect(pixel.left - 1.5, pixel.top - 1.5, 3, 3);
    } else {
      context.beginPath();
      context.arc(pixel.left, pixel.top, Math.min(3.2 * place.count ** 0.25, 18), 0, 2 * Math.PI);
      context.fill();
    }
  }
  context.globalAlpha = 1;
}

function drawRing(context, { left, top }, radius, colour) {
  context.beginPath();
  context.arc(left, top, radius, 0, 2 * Math.PI);
  context.strokeStyle = colour;
  context.lineWidth = 2;
  context.stroke();
}

// A label with no free side waits for a closer zoom; its mark is drawn all the same.
function drawWords(context, words, canvasWidth) {
  Object.assign(context, {
    font: "600 15px system-ui, sans-serif",
    textBaseline: "middle",
    fillStyle: COLOURS.word,
    strokeStyle: COLOURS.paper,
    lineWidth: 4,
    lineJoin: "round",
  });
  const taken = words.map(({ left, top }) => ({ left: left - 4, top, width: 8, height: 8 }));
  for (const { text, left, top } of words) {
    context.strokeRect(left - 4, top - 4, 8, 8);
    context.fillRect(left - 4, top - 4, 8, 8);
    const { width } = context.measureText(text);
    const sides = [[9, 0], [-9 - width, 0], [-width / 2, -16], [-width / 2, 16]];
    const box = sides
      .map(([right, down]) => ({ left: left + right, top: top + down, width, height: LABEL_HEIGHT }))
      .filter((side) => side.left >= 0 && side.left + width <= canvasWidth)
      .find((side) => !taken.some((other) => overlap(side, other)));
    if (!box) continue;
    taken.push(box);
    context.strokeText(text, box.left, box.top);
    context.fillText(text, box.left, box.top);
  }
}

function overlap(a, b) {
  const isBeside = a.left > b.left + b.width || b.left > a.left + a.width;
  return !isBeside && Math.abs(a.top - b.top) < (a.height + b.height) / 2;
}
