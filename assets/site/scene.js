// A scene of the static site: one figure with its controls and its takeaway, the sentences under it.
// It holds no formula, and only looks up what core/site/scenes.py computed. An opening is what the
// page itself holds of a scene: its controls and its first figure. The other figures load later.
// Each combination of the `drawn` controls has a whole figure. The other sliders only move that
// figure's curves, through its frames. A place is an index into a control's stops, its values.

const NOT_LOADED = "The numbers for this control did not load. Check the connection, or that the folder is whole, and move it again.";

/** The figure and the controls of whichever step is shown. One scene serves a whole page. */
class Scene {
  /** Call `onRest` whenever a control is let go, and `onWords` with a figure's worked formulas. */
  constructor(holder, onRest, onWords) {
    Object.assign(this, { holder, onRest, onWords, widgets: [] });
    this.chart = new Chart(holder.querySelector(".chart"));
    this.takeaway = holder.querySelector(".reading");
    this.refusal = holder.querySelector(".mb-refusal");
    this.panel = holder.querySelector(".controls");
    this.chart.report = (changes) => {
      Object.assign(this.view, changes);
      this.draw();
    };
    // The other figures are the bulk of a page, so they wait for a sign that they are wanted.
    for (const type of ["pointerenter", "focusin"]) this.panel.addEventListener(type, () => this.load());
  }

  /** Show the step's opening at index `place`, or hide the scene if it has none. `wanted` has the controls'
   * values from the address, as text. */
  show(step, place, wanted) {
    for (const widget of this.widgets) widget.stop();
    const opening = (this.opening = step.openings[place]);
    this.holder.hidden = !opening;
    if (!opening) return;
    Object.assign(this, { step, place, figures: null, view: { ...opening.shown }, places: {}, held: false });
    const unmet = new Map([...wanted].filter(([name]) => !["step", "answer"].includes(name)));
    this.widgets = opening.controls.map((control) => {
      const asked = wanted.get(control.name);
      const place = (this.places[control.name] = nearestStop(control, asked));
      if (isStop(control.stops[place], asked)) unmet.delete(control.name);
      return controlFor(control, place, (to, held) => this.move(control, to, held));
    });
    const missing = [...unmet].map((pair) => pair.join(" = ")).join(", ");
    this.notice = missing && `The link asks for ${missing}, which this figure does not have. It shows the nearest that it has.`;
    this.panel.replaceChildren(...this.widgets.map(({ root }) => root), ...Object.entries(opening.boxes).map(fixedBox));
    this.paint(opening.first, Object.fromEntries(opening.controls.map(({ name, start }) => [name, start])));
    this.draw();
  }

  /** Return a [name, value] pair for each control that has left its start. */
  get moves() {
    const moved = (this.opening?.controls ?? []).filter(({ name, start }) => this.places[name] !== start);
    return moved.map(({ name, stops }) => [name, stops[this.places[name]][0]]);
  }

  /** Load the step's other figures, and draw if a control has moved meanwhile. */
  async load() {
    const { opening, step, place } = this;
    if (this.figures || !step.frames) return;
    const scenes = await scenesOf(step.frames).catch(() => null);
    if (this.opening !== opening || this.figures) return;
    this.figures = scenes?.[place];
    if (!this.moves.length) return;
    if (scenes) this.draw();
    else this.refusal.textContent = NOT_LOADED;
  }

  /** Put a control at a place and draw. `held` says that the hand is still on it. */
  move({ name, symbol }, place, held) {
    this.held = held;
    this.places[name] = place;
    if (!held) this.notice = ""; // Removing it earlier would move the slider under the hand.
    if (!symbol) this.view.xrange = this.view.yrange = null; // A menu can change what an axis measures.
    this.draw();
    if (!held) this.onRest();
  }

  /** Paint the stored figure for the controls' places. If it has not loaded yet, or those values clash, dim
   * the last one. */
  draw() {
    const { opening, figures, places } = this;
    const stops = Object.fromEntries(opening.controls.map(({ name, stops }) => [name, stops]));
    const stored = figures ? figures[rowIndex(opening.drawn, stops, places)] : !this.moves.length && opening.first;
    this.holder.classList.toggle("mb-behind", !stored?.payload);
    this.refusal.textContent = stored.refusal ?? this.notice;
    if (stored.payload) this.paint(stored, places);
    else if (!stored) this.load();
  }

  /** Show a stored figure, with its frame at `places`, its takeaway and its worked formulas. */
  paint(stored, places) {
    const { chart, opening } = this;
    const frame = stored.frames ? frameAt(stored.frames, places) : {};
    let payload = asViewed(stored.payload, this.view);
    const swept = opening.controls.find(({ name }) => name === payload.xName && !opening.drawn.includes(name));
    if (swept) {
      const [x, text] = swept.stops[places[swept.name]];
      frame.rule = { x, text: `${swept.symbol} = ${text}` };
    }
    if (stored.frames) payload = withFrame(payload, frame);
    Object.assign(payload, { height: "var(--chart-height)", fixedBounds: !opening.shown, large: Boolean(document.fullscreenElement) });
    this.takeaway.textContent = frame.takeaway ?? stored.takeaway ?? "";
    if (stored.words) this.onWords(stored.words);
    if (this.held && opening.sweeps && payload.note === chart.payload.note) return chart.showPreview({ ...payload, moving: true });
    if (this.held) keepMargins(payload.spec.layout, chart);
    chart.preview = null;
    chart.show(payload);
  }
}

/** Return whether a text from the address is this stop's value. */
function isStop([value], asked) {
  return String(value) === asked || (Boolean(asked) && value === Number(asked));
}

/** Return the place of the stop nearest to a text from the address, or the control's start if the text is
 * no stop and no number. */
function nearestStop({ stops, start, symbol }, asked) {
  const exact = stops.findIndex((stop) => isStop(stop, asked));
  if (exact >= 0) return exact;
  if (!symbol || !asked || !Number.isFinite(Number(asked))) return start;
  const distances = stops.map(([value]) => (value === null ? Infinity : Math.abs(value - asked)));
  return distances.indexOf(Math.min(...distances));
}

/** Return a slider or menu at `place`, as its `root` element and a function to `stop` its gesture. It calls
 * `move(place, held)` whenever it moves. */
function controlFor(control, place, move) {
  return (control.symbol ? sliderFor : menuFor)(control, place, move);
}

/** Return a slider with its label, its value and Play, in the form of `controlFor`. */
function sliderFor({ name, label, symbol, stops }, place, move) {
  const readout = element("output");
  const show = (shown) => (readout.textContent = scrubber.input.ariaValueText = stops[(scrubber.input.value = shown)][1]);
  const go = (held) => (to) => {
    show(to);
    if (!held) place = to;
    move(to, held);
  };
  const scrubber = new Scrubber({ preview: go(true), commit: go(false), cancel: () => go(false)(place) });
  Object.assign(scrubber.input, { max: stops.length - 1, ariaLabel: label });
  scrubber.play.title = `Run through the values of ${symbol}`;
  show(place);
  const heading = element("div", {}, element("span", { className: "mb-label" }, label), readout);
  const root = element("div", { className: "mb-slider-row" }, heading, element("div", {}, scrubber.play, scrubber.input));
  root.dataset.slider = name;
  return { root, stop: () => scrubber.end() };
}

/** Return a menu with its label, in the form of `controlFor`. */
function menuFor({ name, label, stops }, place, move) {
  const menu = element("select", { name, ariaLabel: label }, ...stops.map(([, text]) => element("option", {}, text)));
  menu.selectedIndex = place;
  menu.onchange = () => move(menu.selectedIndex, false);
  return { root: element("label", { className: "menu" }, label, menu), stop: () => {} };
}

/** Return the line that stands in for a text box, since the site cannot compute a typed formula. */
function fixedBox([label, text]) {
  return element("div", { className: "small" }, `${label}: `, element("code", {}, text || "none"), ". To type another, use the dashboard.");
}

const PACKED = (window.packedFrames ??= {});
const FILES = JSON.parse(document.getElementById("frame-files").textContent);
const unpacking = new Map();

/** Return a promise of the figures of each of a step's scenes. They come as a script, since a page in a
 * plain folder may not fetch a file. A page that is one file holds them already. */
function scenesOf(key) {
  if (!unpacking.has(key)) {
    const arrival = new Promise((onload, onerror) =>
      key in PACKED ? onload() : document.head.append(element("script", { src: FILES[key], onload, onerror })),
    );
    const scenes = arrival.then(() => unpack(PACKED[key]));
    scenes.catch(() => unpacking.delete(key)); // The next touch tries again.
    unpacking.set(key, scenes);
  }
  return unpacking.get(key);
}

/** Return the value that `_SharedValues.packed` in core/site/scenes.py wrote as this text. */
async function unpack(text) {
  const shared = await new Response(new Blob([bytesOf(text)]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  // A shared value refers only to earlier ones, so one pass joins them all.
  const join = (holder) => {
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const item = holder[key];
      if (item === null || typeof item !== "object") continue;
      if ("@" in item) holder[key] = shared[item["@"]];
      else join(item);
    }
  };
  shared.forEach(join);
  return shared.at(-1);
}
