// Puts each curve's label beside its right end. Only the browser knows the plot's height in
// pixels, so this repeats the placement of core/figures/axes.py for that height.

const RULER = document.createElement("canvas").getContext("2d");
const CAVEAT = / \(((?:what-if|hindsight|if independent|, )+)\)/;

/** What the asterisks stand for, where labels are too narrow for their brackets. */
function footnote({ data }) {
  const caveats = new Set(data.flatMap(({ name }) => name?.match(CAVEAT)?.[1] ?? []));
  return caveats.size ? ` * ${[...caveats].join(", or ")}` : "";
}

function alongAxis(axis, value) {
  const position = axis.type === "log" ? Math.log10(value) : value;
  return (position - axis.range[0]) / (axis.range[1] - axis.range[0]);
}

/** The height, from 0 to 1, at which a trace leaves the plot on the right. */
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

/** The nearest increasing sequence, by pooling neighbours that are out of order. */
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

/** Takes the curves' labels out of a spec, and leaves room for them. Plotly's own annotations
 * are too slow to move during a drag. */
function takeLabels({ data, layout }, narrow) {
  const isLabel = ({ name }) => name?.startsWith("label:");
  const ids = (layout.annotations ?? []).filter(isLabel).map(({ name }) => name.slice(6));
  const traces = data.filter(({ uid, visible }) => ids.includes(uid) && visible !== false);
  if (!ids.length) return [];
  layout.annotations = layout.annotations.filter((note) => !isLabel(note));
  if (narrow) for (const trace of traces) trace.name = trace.name.replace(CAVEAT, "*");
  RULER.font = `600 ${layout.font.size}px ${layout.font.family}`;
  const widths = traces.map(({ name }) => RULER.measureText(`${unescaped(name)} ↑`).width);
  layout.margin.r = Math.ceil(Math.max(0, ...widths) + 1.3 * layout.font.size);
  return traces;
}

function drawLabels(picture, traces, layout) {
  const clamp = (value, top) => Math.min(Math.max(value, 0), top);
  const { margin, font } = layout;
  const [pixels, left] = [layout.height - margin.t - margin.b, layout.width - margin.r];
  const { down } = pixelsOf(layout);
  const labels = traces.map((trace) => ({ trace, end: endOfTrace(trace, layout) }));
  labels.sort((a, b) => a.end - b.end);
  const spacing = Math.min((1.15 * font.size) / pixels, 1 / labels.length);
  const heights = nearestIncreasing(labels.map(({ end }, i) => clamp(end, 1) - i * spacing));
  const drawn = labels.flatMap(({ trace, end }, i) => {
    const y = down(clamp(heights[i], 1 - (labels.length - 1) * spacing) + i * spacing);
    const { color } = trace.line;
    const text = shape("text", { x: left + 1.1 * font.size, y, fill: color, opacity: trace.opacity });
    text.textContent = unescaped(trace.name) + (end > 1 ? " ↑" : end < 0 ? " ↓" : "");
    const d = `M${left} ${down(clamp(end, 1))}L${left + font.size} ${y}`;
    return [shape("path", { d, stroke: color }), text];
  });
  picture.style.font = `600 ${Math.min(font.size, spacing * pixels)}px ${font.family}`;
  picture.replaceChildren(...drawn);
}
