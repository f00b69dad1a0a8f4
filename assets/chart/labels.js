// Puts each curve's label beside its right end. Only the browser knows the plot's height in
// pixels, so this repeats the placement of core/figures/labels.py for that height.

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

function placeLabels({ data, layout }, height) {
  const clamp = (value, top) => Math.min(Math.max(value, 0), top);
  const pixels = height - layout.margin.t - layout.margin.b;
  const labels = data
    .map((trace) => ({ trace, note: layout.annotations?.find((a) => a.name === `label:${trace.uid}`) }))
    .filter(({ note }) => note)
    .map((label) => ({ ...label, end: endOfTrace(label.trace, layout) }))
    .sort((a, b) => a.end - b.end);
  const spacing = Math.min((1.15 * layout.font.size) / pixels, 1 / labels.length);
  const heights = nearestIncreasing(labels.map(({ end }, i) => clamp(end, 1) - i * spacing));
  labels.forEach(({ trace, note, end }, i) => {
    note.text = trace.name + (end > 1 ? " ↑" : end < 0 ? " ↓" : "");
    note.y = clamp(end, 1);
    note.ay = (note.y - clamp(heights[i], 1 - (labels.length - 1) * spacing) - i * spacing) * pixels;
  });
}
