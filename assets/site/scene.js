// A figure with its controls and the line that reads it. It only looks frames up, and holds no formula.

const NOT_LOADED = "The numbers for this control did not load. Check the connection, or that the folder is whole, and move it again.";

class Scene {
  /** `onRest` is called when a control has been let go, and `onWords` with a frame's worked formulas. */
  constructor(holder, onRest, onWords) {
    Object.assign(this, { holder, onRest, onWords, widgets: [] });
    this.chart = new Chart(holder.querySelector(".chart"));
    this.reading = holder.querySelector(".reading");
    this.refusal = holder.querySelector(".mb-refusal");
    this.panel = holder.querySelector(".controls");
    this.chart.report = (changes) => {
      Object.assign(this.view, changes);
      this.draw();
    };
    // The frames are the bulk of a page, so they wait for a sign that they are wanted.
    for (const type of ["pointerenter", "focusin"]) this.panel.addEventListener(type, () => this.load());
  }

  /** The opening at `place` in a step's list, or nothing. `wanted` has controls' values, as text. */
  show(step, place, wanted) {
    for (const widget of this.widgets) widget.stop();
    const opening = (this.opening = step.openings[place]);
    this.holder.hidden = !opening;
    if (!opening) return;
    Object.assign(this, { step, place, frames: null, view: { ...opening.shown }, places: {}, held: false });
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
    this.paint(opening.frame, Object.fromEntries(opening.controls.map(({ name, start }) => [name, start])));
    this.draw();
  }

  /** The controls that have left their start, with their values. */
  get moves() {
    const moved = (this.opening?.controls ?? []).filter(({ name, start }) => this.places[name] !== start);
    return moved.map(({ name, stops }) => [name, stops[this.places[name]][0]]);
  }

  async load() {
    const { opening, step, place } = this;
    if (this.frames || !step.frames) return;
    const frames = await framesOf(step.frames).catch(() => null);
    if (this.opening !== opening || this.frames) return;
    this.frames = frames?.[place];
    if (!this.moves.length) return;
    if (frames) this.draw();
    else this.refusal.textContent = NOT_LOADED;
  }

  move({ name, symbol }, place, held) {
    Object.assign(this, { held }).places[name] = place;
    if (!held) this.notice = ""; // not before, or the slider would move under the hand
    if (!symbol) this.view.xrange = this.view.yrange = null; // an axis may now measure something else
    this.draw();
    if (!held) this.onRest();
  }

  /** The place, in a table over these controls, of the row for `places`. */
  row(over, places) {
    const count = (name) => this.opening.controls.find((control) => control.name === name).stops.length;
    return over.reduce((row, name) => row * count(name) + places[name], 0);
  }

  draw() {
    const { opening, frames, places } = this;
    const frame = frames ? frames[this.row(opening.drawn, places)] : !this.moves.length && opening.frame;
    this.holder.classList.toggle("mb-behind", !frame?.figure);
    this.refusal.textContent = frame.refusal ?? this.notice;
    if (frame.figure) this.paint(frame, places);
    else if (!frame) this.load();
  }

  paint({ figure, words, reading, x, curves, readings }, places) {
    const { chart, opening } = this;
    const rowOf = ({ over, rows }) => rows[this.row(over, places)];
    let payload = asViewed(figure, this.view);
    for (const trace of payload.spec.data) {
      const curve = curves?.[trace.uid];
      if (curve) Object.assign(trace, { x: curve.across ? rowOf(curve.across) : x, y: rowOf(curve) });
    }
    const swept = opening.controls.find(({ name }) => name === figure.xName && !opening.drawn.includes(name));
    if (swept) {
      const [value, text] = swept.stops[places[swept.name]];
      payload = withRule(payload, value, `${swept.symbol} = ${text}`) ?? withoutRule(payload);
    }
    Object.assign(payload, { height: "var(--chart-height)", fixedBounds: !opening.shown, large: Boolean(document.fullscreenElement) });
    this.reading.textContent = readings ? readings.texts[rowOf(readings)] : (reading ?? "");
    if (words) this.onWords(words);
    if (this.held && opening.sweeps && payload.note === chart.payload.note) return chart.showPreview({ ...payload, moving: true });
    if (this.held) keepMargins(payload.spec.layout, chart);
    chart.preview = null;
    chart.show(payload);
  }
}

function isStop([value], asked) {
  return String(value) === asked || (Boolean(asked) && value === Number(asked));
}

/** Its place among the control's stops. What is no number leaves the control at its start. */
function nearestStop({ stops, start, symbol }, asked) {
  const exact = stops.findIndex((stop) => isStop(stop, asked));
  if (exact >= 0) return exact;
  if (!symbol || !asked || !Number.isFinite(Number(asked))) return start;
  const distances = stops.map(([value]) => (value === null ? Infinity : Math.abs(value - asked)));
  return distances.indexOf(Math.min(...distances));
}

/** For a zoom that leaves the marked value out. */
function withoutRule(payload) {
  const { layout } = payload.spec;
  for (const kind of ["shapes", "annotations"]) layout[kind] = layout[kind].filter(({ name }) => name !== "rule");
  return payload;
}

/** Plotly fits a margin to its labels by drawing everything again, which a drag has no time for. */
function keepMargins(layout, { plot, size, scale }) {
  const fitted = Object.values(layout).filter((axis) => axis?.automargin);
  const area = plot.querySelector(".nsewdrag");
  if (!fitted.length || !area) return;
  const [left, width] = [area.x.baseVal.value, area.width.baseVal.value];
  for (const axis of fitted) axis.automargin = false;
  Object.assign(layout.margin, { l: left / scale, r: (size.width - left - width) / scale, autoexpand: false });
}
