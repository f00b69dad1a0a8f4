// Fits a figure to the screen, which only the browser knows: its size in pixels, its theme and
// its fonts. chart.js calls these functions before each draw. A spec is Plotly's JSON, with its
// traces in `data` and all else in `layout`. A drawing is a figure of free shapes with no axes, and
// its texts are one trace, "writings". A share is a position from 0 to 1 along the plot's side.

const RULER = document.createElement("canvas").getContext("2d"); // It measures the widths of texts.

/** Return the value, limited to the range from `low` to `high`. */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** Return the share of the axis at which a value lies. */
function alongAxis(axis, value) {
  const position = axis.type === "log" ? Math.log10(value) : value;
  return (position - axis.range[0]) / (axis.range[1] - axis.range[0]);
}

/** Return whether a value lies between the axis's ends. */
function isOnAxis(axis, value) {
  return Math.abs(alongAxis(axis, value) - 0.5) < 0.5 + 1e-9;
}

/** Return functions that give pixels: `across` and `down` from a share, and `point` from x and y. */
function pixelsOf({ xaxis, yaxis, margin, width, height }) {
  const across = (share) => margin.l + share * (width - margin.l - margin.r);
  const down = (share) => margin.t + (1 - share) * (height - margin.t - margin.b);
  const point = (x, y) => [across(alongAxis(xaxis, x)), down(alongAxis(yaxis, y))];
  return { across, down, point };
}

/** Return whether the element is shown in a dark theme. */
function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 382; // Light text means a dark theme.
}

const SCALED_KEYS = new Set(["size", "width", "ax", "ay", "standoff", "l", "r", "t", "b"]);
const DATA_KEYS = new Set(["x", "y", "z", "text", "name", "contours"]);

/** Return a deep copy of part of a spec, with the `colours` swapped and all lengths multiplied by `scale`.
 * `key` is the name under which the value is held, which tells lengths from data. */
function restyled(value, colours, scale, key = "") {
  if (DATA_KEYS.has(key)) return value;
  if (typeof value === "number") return SCALED_KEYS.has(key) ? value * scale : value;
  if (typeof value === "string") {
    if (key === "dash") return value.replace(/[\d.]+/g, (length) => length * scale);
    return /colou?r$/.test(key) ? (colours[value] ?? value) : value;
  }
  if (Array.isArray(value)) return value.map((item) => restyled(item, colours, scale, key));
  if (value === null || typeof value !== "object") return value;
  const entries = Object.entries(value);
  return Object.fromEntries(entries.map(([k, item]) => [k, restyled(item, colours, scale, k)]));
}

const LEAST_TYPE = 11; // Text of fewer pixels than this cannot be read.
const span = ({ range }) => range[1] - range[0];

/** Return the width in pixels at which a drawing's median text can be read, as far as `height` lets it
 * grow. Return 0 for other figures. */
function legibleWidth({ data, layout }, height) {
  const heights = data.find(({ uid }) => uid === "writings")?.meta.filter(Boolean).sort((a, b) => a - b);
  if (!heights?.length) return 0;
  const unit = Math.min(LEAST_TYPE / heights[heights.length >> 1], (height - 8) / span(layout.yaxis));
  return Math.floor(unit * span(layout.xaxis));
}

const TALLEST_ON_A_PHONE = 460;

/** Return the height in pixels that a drawing's proportions need on a phone, or 0 for other figures. A
 * drawing that also comes `stacked` in one column takes the whole height of that column. */
function drawingHeight(spec, width) {
  const { xaxis, yaxis } = (spec.stacked ?? spec).layout;
  if (!yaxis.scaleanchor) return 0;
  if (spec.stacked) return Math.ceil((width * span(yaxis)) / span(xaxis));
  const drawn = Math.max(width, legibleWidth(spec, TALLEST_ON_A_PHONE));
  return Math.min(TALLEST_ON_A_PHONE, Math.ceil((drawn * span(yaxis)) / span(xaxis)) + 8);
}

/** Shrink each of a drawing's texts to the greatest height that it may have, which `meta` gives in the
 * drawing's own units. */
function fitWritings({ data, layout }) {
  const writings = data.find(({ uid }) => uid === "writings");
  if (!writings) return;
  const unit = Math.min((layout.width - 8) / span(layout.xaxis), (layout.height - 8) / span(layout.yaxis));
  writings.textfont.size = writings.meta.map((height) => Math.min(1.15 * layout.font.size, (height ?? Infinity) * unit));
}

/** Remove from the layout those tick labels that would touch their neighbours. */
function thinTicks(layout) {
  const { margin, font } = layout;
  RULER.font = `${font.size}px ${font.family}`;
  const sides = [
    [layout.xaxis, layout.width - margin.l - margin.r, (text) => RULER.measureText(text).width + 0.6 * font.size],
    [layout.yaxis, layout.height - margin.t - margin.b, () => 1.2 * font.size],
  ];
  for (const [axis, pixels, room] of sides) {
    if (!axis?.tickvals || !axis.title) continue; // The names of rows must all stay.
    const ticks = axis.tickvals.map((value, i) => {
      const text = axis.ticktext[i];
      return { value, text, middle: pixels * alongAxis(axis, value), half: room(text) / 2 };
    });
    // On a log axis the powers of ten have the first claim, and then 3, 5 and 2. The shift
    // turns the -1 of any other digit into the greatest rank.
    const rank = ({ value }) => (axis.type === "log" ? "1352".indexOf(value.toExponential(0)[0]) >>> 0 : 0);
    const kept = [];
    for (const tick of [...ticks].sort((a, b) => rank(a) - rank(b))) {
      if (kept.every(({ middle, half }) => Math.abs(middle - tick.middle) >= half + tick.half)) kept.push(tick);
    }
    const shown = ticks.filter((tick) => kept.includes(tick));
    Object.assign(axis, { tickvals: shown.map(({ value }) => value), ticktext: shown.map(({ text }) => text) });
  }
}

const CAVEAT = / \(((?:what-if|hindsight|if independent|, )+)\)/;

/** Return the footnote for a narrow screen, on which an asterisk replaces each label's caveat. */
function footnote({ data }) {
  const caveats = new Set(data.flatMap(({ name }) => name?.match(CAVEAT)?.[1] ?? []));
  return caveats.size ? ` * ${[...caveats].join(", or ")}` : "";
}

/** Return the share of the height at which a trace ends or leaves the plot on the right, or -1 if it has no
 * points. */
function endOfTrace(trace, layout) {
  let last = null;
  for (const [i, y] of trace.y.entries()) {
    const point = [alongAxis(layout.xaxis, trace.x[i]), alongAxis(layout.yaxis, y)];
    if (y === null || !Number.isFinite(point[0])) continue;
    if (point[0] >= 1 && last) {
      return last[1] + ((point[1] - last[1]) * (1 - last[0])) / (point[0] - last[0]);
    }
    last = point;
    if (point[0] >= 1) break;
  }
  return last ? last[1] : -1;
}

/** Return the nearest increasing sequence (isotonic regression), by pooling neighbours that are out of
 * order. */
function nearestIncreasing(values) {
  const pools = [];
  for (const value of values) {
    let pool = { sum: value, count: 1 };
    while (pools.length && pools.at(-1).sum / pools.at(-1).count > pool.sum / pool.count) {
      const before = pools.pop();
      pool = { sum: before.sum + pool.sum, count: before.count + pool.count };
    }
    pools.push(pool);
  }
  return pools.flatMap(({ sum, count }) => Array(count).fill(sum / count));
}

/** Return whether a Plotly annotation is the label at the end of a curve. */
function isCurveLabel({ name }) {
  return name?.startsWith("label:");
}

/** Remove the curves' labels from a spec, widen its right margin for them, and return the traces that have
 * one. `drawLabels` draws them, since Plotly's annotations are too slow to move during a drag. */
function takeLabels({ data, layout }, narrow) {
  const ids = (layout.annotations ?? []).filter(isCurveLabel).map(({ name }) => name.slice(6));
  const traces = data.filter(({ uid, visible }) => ids.includes(uid) && visible !== false);
  if (!ids.length) return [];
  layout.annotations = layout.annotations.filter((note) => !isCurveLabel(note));
  if (narrow) for (const trace of traces) trace.name = trace.name.replace(CAVEAT, "*");
  RULER.font = `600 ${layout.font.size}px ${layout.font.family}`;
  const widths = traces.map(({ name }) => RULER.measureText(`${unescaped(name)} ↑`).width);
  layout.margin.r = Math.ceil(Math.max(0, ...widths) + 1.3 * layout.font.size);
  return traces;
}

/** Draw each trace's label into the SVG `picture`, as near to its right end as it can be without overlap.
 * This repeats the placement of core/figures/axes.py for the real height in pixels. */
function drawLabels(picture, traces, layout) {
  const { margin, font } = layout;
  const [pixels, left] = [layout.height - margin.t - margin.b, layout.width - margin.r];
  const { down } = pixelsOf(layout);
  const labels = traces.map((trace) => ({ trace, end: endOfTrace(trace, layout) }));
  labels.sort((a, b) => a.end - b.end);
  const spacing = Math.min((1.15 * font.size) / pixels, 1 / labels.length);
  const heights = nearestIncreasing(labels.map(({ end }, i) => clamp(end, 0, 1) - i * spacing));
  const drawn = labels.flatMap(({ trace, end }, i) => {
    const y = down(clamp(heights[i], 0, 1 - (labels.length - 1) * spacing) + i * spacing);
    const { color } = trace.line;
    const text = shape("text", { x: left + 1.1 * font.size, y, fill: color, opacity: trace.opacity, "data-line": trace.uid });
    text.textContent = unescaped(trace.name) + (end > 1 ? " ↑" : end < 0 ? " ↓" : "");
    const d = `M${left} ${down(clamp(end, 0, 1))}L${left + font.size} ${y}`;
    return [shape("path", { d, stroke: color }), text];
  });
  picture.style.font = `600 ${Math.min(font.size, spacing * pixels)}px ${font.family}`;
  picture.replaceChildren(...drawn);
}
