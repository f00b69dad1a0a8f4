// Keeps the charts in step with the sliders between a touch and the page's answer. Every number
// comes from the server. Whatever is out of date is dimmed.

const REST_MS = 60; // slow work starts only where the hand rests this long
const WAITING_OPACITY = 0.16;
const KEPT_SLIDERS = 24;

const live = {
  groups: new Set(),
  charts: new Set(),
  frames: new Map(), // promises, by their requests
  held: null, // the dial that is being dragged or played, and its value

  get shownGroups() {
    return [...this.groups].filter(({ root }) => root.isConnected);
  },

  get hasUnheard() {
    return this.shownGroups.some(({ unheard }) => Object.keys(unheard).length);
  },

  get followers() {
    for (const chart of this.charts) if (!chart.root.isConnected) this.charts.delete(chart);
    return [...this.charts];
  },

  /** A chart's payload has come from the page. */
  arrived(chart, payload, context) {
    chart.context = context;
    if (payload.live) this.charts.add(chart);
    else this.charts.delete(chart);
    chart.root.classList.toggle("mb-live", Boolean(payload.live));
    if (chart.payload !== payload) {
      if (this.isCurrent(chart)) chart.preview = null;
      chart.show(payload);
    }
    this.settle();
  },

  isCurrent(chart) {
    const agrees = ({ context, unheard }) => context.query === chart.context.query && !Object.keys(unheard).length;
    return !this.held && this.shownGroups.every(agrees);
  },

  settle() {
    let waiting = false;
    for (const chart of this.followers) {
      const current = this.isCurrent(chart);
      if (current) {
        this.hangUp(chart);
        chart.showPreview(null);
        chart.isBehind = false;
      }
      const concerned = !chart.payload.live.only;
      const behind = !current && (chart.isBehind || (concerned && !chart.preview));
      chart.root.classList.toggle("mb-behind", behind);
      waiting ||= !current;
    }
    document.body.classList.toggle("mb-waiting", waiting);
    if (this.heldClick && !this.hasUnheard) {
      const button = this.heldClick;
      this.heldClick = null;
      button.click();
    }
  },

  /** What the route needs to know, for a dial whose own value is added or left out. */
  request(dial, chart) {
    const { page, query } = dial.group.context;
    const keys = new URLSearchParams(query);
    for (const [name, value] of Object.entries(chart.payload.live.query ?? {})) keys.set(name, value);
    const moves = Object.assign({}, dial.spec.moves, ...this.shownGroups.map(({ unheard }) => unheard));
    keys.delete(dial.spec.name);
    delete moves[dial.spec.name];
    return { version: 1, page: chart.payload.live.page ?? page, query: keys.toString(), moves };
  },

  ask(dial, request, signal) {
    return fetch(dial.group.context.route, { method: "POST", body: JSON.stringify(request), signal });
  },

  /** The curves at all of a dial's stops. They are fetched when it is first touched. */
  framesOf(dial, chart) {
    const request = { ...this.request(dial, chart), slider: dial.spec.name };
    const key = JSON.stringify(request);
    if (!this.frames.has(key)) {
      const kept = {};
      kept.coming = this.ask(dial, request)
        .then(async (answer) => (kept.frames = answer.ok ? unpacked(await answer.json()) : null))
        .catch(() => this.frames.delete(key));
      this.frames.set(key, kept);
      if (this.frames.size > KEPT_SLIDERS) this.frames.delete(this.frames.keys().next().value);
    }
    return this.frames.get(key);
  },

  prepare(dial) {
    for (const chart of this.followers) {
      if (chart.payload.live.sweeps && chart.payload.xName !== dial.spec.name) this.framesOf(dial, chart);
    }
  },

  drag(dial, value, text) {
    const position = (this.held = { dial, value, text });
    for (const chart of this.followers) {
      const { only } = chart.payload.live;
      if (only && !only.includes(dial.spec.name)) continue;
      chart.wanted = position;
      if (chart.payload.live.sweeps) this.moveCurves(chart, position);
      else this.redraw(chart);
    }
    this.settle();
  },

  drop(undone) {
    this.held = null;
    // Earlier moves may still be on their way, so the last preview cannot stand for them.
    if (undone) for (const chart of this.followers) this.forget(chart);
    this.settle();
  },

  forget(chart) {
    this.hangUp(chart);
    chart.isBehind = true;
  },

  hangUp(chart) {
    clearTimeout(chart.resting);
    chart.call?.abort();
    chart.call = chart.wanted = null;
  },

  paint(chart, preview) {
    chart.isBehind = false;
    chart.showPreview(preview);
    this.settle();
  },

  moveCurves(chart, position) {
    const { dial, value, text } = position;
    if (chart.payload.xName === dial.spec.name) {
      const others = Object.keys(this.request(dial, chart).moves).length > Object.keys(dial.spec.moves).length;
      const preview = !others && withRule(chart.payload, value, `${dial.spec.symbol} = ${text}`);
      if (!preview) return this.redraw(chart);
      this.hangUp(chart);
      return this.paint(chart, preview);
    }
    this.hangUp(chart);
    chart.wanted = position;
    const kept = this.framesOf(dial, chart);
    if (kept.frames === undefined) {
      chart.isBehind = true;
      return kept.coming.then(() => chart.wanted === position && "frames" in kept && this.moveCurves(chart, position));
    }
    const row = kept.frames?.stops.indexOf(value) ?? -1;
    const preview = row < 0 ? null : withHeights(chart.payload, kept.frames, row);
    if (preview) this.paint(chart, preview);
    else chart.isBehind = true;
    if (preview?.isWhole) return;
    const arrived = (frames) => this.paint(chart, withHeights(chart.payload, unpacked(frames), 0));
    chart.resting = setTimeout(() => this.follow(chart, position, false, arrived), REST_MS);
  },

  /** For any other figure: one request at a time, always for the newest position. */
  async redraw(chart) {
    chart.isBehind = true;
    if (chart.call) return;
    const position = chart.wanted;
    const finished = await this.follow(chart, position, true, (payload) => {
      chart.showPreview({ ...chart.payload, spec: payload.spec, narrowTicks: payload.narrowTicks });
      chart.isBehind = chart.wanted !== position;
      chart.root.classList.remove("mb-behind"); // its delay starts again
      this.settle();
    });
    if (finished && chart.wanted && chart.wanted !== position) this.redraw(chart);
  },

  /** Hands each line of the answer to `arrived`. False if the call was hung up. */
  async follow(chart, { dial, value }, whole, arrived) {
    const call = (chart.call = new AbortController());
    const request = { ...this.request(dial, chart), whole };
    request.moves[dial.spec.name] = value;
    try {
      const answer = await this.ask(dial, request, call.signal);
      const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", piece; answer.ok && !(piece = await reader.read()).done; ) {
        const lines = (rest + piece.value).split("\n");
        rest = lines.pop();
        if (lines.length && chart.call === call) arrived(JSON.parse(lines.at(-1)));
      }
    } catch (error) {
      if (!(error instanceof TypeError) && error.name !== "AbortError") throw error; // offline, or hung up
    }
    if (chart.call !== call) return false;
    chart.call = null;
    return true;
  },
};

// Streamlit may run a button's callback before that of an earlier move, so the click waits for it.
addEventListener(
  "click",
  (event) => {
    const button = event.target.closest?.(":is(.stButton, .stDownloadButton) button");
    if (!button || !live.hasUnheard) return;
    event.stopPropagation();
    live.heldClick = button;
  },
  true,
);

function unpacked(frames) {
  const numbers = (text) => new Float32Array(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer);
  const byId = (texts = {}) => Object.fromEntries(Object.entries(texts).map(([id, text]) => [id, numbers(text)]));
  return { ...frames, heights: byId(frames.heights), across: byId(frames.across), floors: frames.floors && numbers(frames.floors) };
}

/** A payload with one row of the frames put in. A curve that the frames lack is dimmed. */
function withHeights(payload, { x, heights, across, labels, floors }, row) {
  const { data, layout } = payload.spec;
  const rowOf = (all) => Array.from(all.length > x.length ? all.subarray(row * x.length, (row + 1) * x.length) : all);
  const drawable = (y) => (Number.isFinite(y) && (y > 0 || layout.yaxis.type !== "log") ? y : null);
  const isPin = ({ uid }) => /^ghost\d_/.test(uid);
  const isBand = ({ uid }) => /^band_/.test(uid); // the frames have none
  const traces = data.map((trace) => {
    if (isBand(trace)) return { ...trace, opacity: 0 };
    const { uid, name } = trace;
    if (!(uid in heights)) return isPin(trace) ? trace : { ...trace, opacity: WAITING_OPACITY };
    const points = { x: uid in across ? rowOf(across[uid]) : x, y: rowOf(heights[uid]).map(drawable) };
    return { ...trace, ...points, name: labels[row][uid] ?? name }; // rings keep their name
  });
  const [low, top] = layout.yaxis.range.map((end) => (layout.yaxis.type === "log" ? 10 ** end : end));
  const shapes = layout.shapes.map((mark) => {
    if (mark.name !== "region" || !floors) return mark;
    const corners = rowOf(floors).map((y, i) => [x[i], Math.min(Math.max(y, low), top)]);
    return { ...mark, path: `M${[...corners, [x.at(-1), top], [x[0], top]].join("L")}Z` };
  });
  const isWhole = data.every((trace) => trace.uid in heights || isPin(trace) || isBand(trace));
  return { ...payload, spec: { data: traces, layout: { ...layout, shapes } }, moving: true, isWhole };
}
