// One chart. It redraws with Plotly.react, and reports zooms and legend clicks as changes to the
// scenario, so that the server holds the only state.

const NARROW = 520;

class Chart {
  constructor(parent, report) {
    this.report = report;
    this.plot = element("div", { className: "mb-plot", role: "img" });
    this.legend = element("div", { className: "mb-legend" });
    this.reset = element("button", { className: "mb-reset", hidden: true }, "Reset zoom");
    this.reset.onclick = () => this.zoom({ xrange: null, yrange: null });
    this.root = element("div", { className: "mb-chart" }, this.plot, this.reset, this.legend);
    parent.append(this.root);
    new ResizeObserver(() => this.redrawIfStale()).observe(this.plot);
  }

  show(payload) {
    this.payload = payload;
    this.root.style.setProperty("--mb-height", payload.height);
    this.plot.setAttribute("aria-label", payload.summary);
    this.reset.hidden = !payload.zoomed;
    this.draw();
  }

  get surroundings() {
    return `${this.plot.clientWidth} ${this.plot.clientHeight} ${isDark(this.root)}`;
  }

  redrawIfStale() {
    if (this.payload && this.root.isConnected && this.drawnIn !== this.surroundings) this.draw();
  }

  draw() {
    const { payload, plot } = this;
    if (!plot.clientWidth) return; // folded away
    const colours = isDark(this.root) ? payload.dark : {};
    const narrow = plot.clientWidth < NARROW;
    drawLegend(this.legend, restyled(payload.legend, colours, 1), (id) => this.toggle(id));
    const spec = restyled(payload.spec, colours, narrow ? 0.78 : 1);
    Object.assign(spec.layout, {
      width: plot.clientWidth,
      height: plot.clientHeight,
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      showlegend: false,
      // On a phone, a drag must scroll the page.
      dragmode: narrow ? false : "zoom",
    });
    if (narrow) Object.assign(spec.layout.xaxis, payload.narrowTicks);
    placeLabels(spec, plot.clientHeight);
    this.drawnIn = this.surroundings;
    const first = !plot.data;
    const config = { displayModeBar: false, doubleClick: false, showTips: false, showSendToCloud: false };
    Plotly.react(plot, spec.data, spec.layout, config);
    if (first) {
      plot.on("plotly_relayout", (change) => this.dragged(change));
      plot.on("plotly_doubleclick", () => this.reset.hidden || this.reset.click());
    }
  }

  dragged(change) {
    const ranges = {};
    for (const name of ["x", "y"]) {
      if (!Object.keys(change).some((key) => key.startsWith(`${name}axis.range`))) continue;
      const { type, range } = this.plot.layout[`${name}axis`];
      ranges[`${name}range`] = shortened(range.map((end) => (type === "log" ? 10 ** end : end)));
    }
    if (Object.keys(ranges).length) this.zoom(ranges);
  }

  zoom(ranges) {
    this.report(ranges);
  }

  toggle(id) {
    const { legend } = this.payload;
    const entry = legend.find((candidate) => candidate.id === id);
    entry.shown = !entry.shown;
    this.report({ bounds: legend.filter(({ shown }) => shown).map((shown) => shown.id) });
  }
}

/** A range with no more digits than its width needs, so that links stay short. */
function shortened(range) {
  const [low, high] = range.toSorted((a, b) => a - b);
  const closeness = Math.max(Math.abs(low), Math.abs(high)) / (high - low);
  const digits = Math.min(15, 4 + Math.max(0, Math.floor(Math.log10(closeness))));
  return [low, high].map((end) => Number(end.toPrecision(digits)));
}
