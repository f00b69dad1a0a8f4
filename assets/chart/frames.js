// Frames: what a line chart shows at one position of its sliders. The dashboard's drag, the HTML
// export and the static site all look a frame up with `frameAt`, and apply it with `withFrame`.
// core/live/encoding.py describes the tables that frames come in. A payload is a figure's JSON,
// whose `spec` holds Plotly's traces (`data`) and `layout`. The last three functions spare a
// drag Plotly's redraw, which is too slow for a moving hand. No other script relies on the insides
// of Plotly's SVG, and tests/browser/test_frames.py fails if those change.

const decodedTables = new WeakMap();

/** Return the bytes of a base 64 text. */
function bytesOf(text) {
  return Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
}

/** Return the row-major index of the stops at `places`, among all combinations of the sliders
 * named in `over`. `stops` and `places` are by the sliders' names. */
function rowIndex(over, stops, places) {
  return over.reduce((row, name) => row * stops[name].length + places[name], 0);
}

/** Return the frame in which each slider is at its stop in `places`: every table's row for it. */
function frameAt({ stops, x, curves, floor, marks, takeaway }, places = {}) {
  const rowOf = (table) => {
    if (!table) return undefined;
    const row = rowIndex(table.over, stops, places);
    if (table.values) return table.values[table.rows[row]];
    if (!decodedTables.has(table)) {
      const Numbers = "float32" in table ? Float32Array : Float64Array;
      decodedTables.set(table, new Numbers(bytesOf(table.float32 ?? table.float64).buffer));
    }
    const numbers = decodedTables.get(table);
    const width = table.over.reduce((length, name) => length / stops[name].length, numbers.length);
    return Array.from(numbers.subarray(row * width, (row + 1) * width));
  };
  const frame = { x: rowOf(x), curves: {}, floor: rowOf(floor), marks: rowOf(marks), takeaway: rowOf(takeaway) };
  for (const [id, curve] of Object.entries(curves)) {
    frame.curves[id] = { x: rowOf(curve.x) ?? frame.x, y: rowOf(curve.y), label: rowOf(curve.label) };
  }
  return frame;
}

/** Return a copy of the payload with a frame applied. Whatever the frame lacks stays as it is.
 * Besides what `frameAt` gives, a frame may have a `rule`: the `x` and `text` of the vertical line. */
function withFrame(payload, { x, curves = {}, floor, marks, rule }) {
  const { xaxis, yaxis } = payload.spec.layout;
  const drawable = (y) => (Number.isFinite(y) && (y > 0 || yaxis.type !== "log") ? y : null);
  const data = payload.spec.data.map((trace) => {
    const curve = curves[trace.uid];
    return curve ? { ...trace, x: curve.x, y: curve.y.map(drawable), name: curve.label ?? trace.name } : trace;
  });
  let { shapes, annotations } = payload.spec.layout;
  if (marks) {
    shapes = marks.shapes;
    annotations = [...marks.annotations, ...annotations.filter(isCurveLabel)];
  }
  const change = (items, name, changes) => items.flatMap((item) => (item.name !== name ? item : changes ? { ...item, ...changes } : []));
  if (floor) {
    const [bottom, top] = yaxis.range.map((end) => (yaxis.type === "log" ? 10 ** end : end));
    const edge = floor.map((y, i) => [x[i], clamp(y, bottom, top)]).filter(([at]) => Number.isFinite(alongAxis(xaxis, at)));
    if (edge.length) shapes = change(shapes, "region", { path: `M${[...edge, [edge.at(-1)[0], top], [edge[0][0], top]].join("L")}Z` });
  }
  if (rule) {
    const isInSight = isOnAxis(xaxis, rule.x); // A zoom can leave it out.
    shapes = change(shapes, "rule", isInSight && { x0: rule.x, x1: rule.x });
    annotations = change(annotations, "rule", isInSight && { x: xaxis.type === "log" ? Math.log10(rule.x) : rule.x, text: rule.text });
  }
  return { ...payload, spec: { data, layout: { ...payload.spec.layout, shapes, annotations } } };
}

/** Move the SVG lines and markers that Plotly drew in `plot` to the points of this spec. Return
 * false if some point has no element to move, so that Plotly must draw after all. */
function moveCurves(plot, { data, layout }) {
  const { point } = pixelsOf(layout);
  const { l: left, t: top } = layout.margin;
  const areRings = ({ uid }) => uid?.endsWith("-rings");
  if (data.some((trace) => (trace.mode === "markers" && !areRings(trace)) || trace.mode === "none")) return false;
  return data.every((trace, place) => {
    // Plotly draws a line with gaps as several pieces. The first now takes all of it.
    const [line, ...pieces] = plot.querySelectorAll(`.trace${trace.uid} .js-line`);
    const points = trace.y.map((y, i) => (y === null ? [NaN] : point(trace.x[i], y)));
    const drawn = points.map((both) => both.every(Number.isFinite));
    const steps = points.map(([x, y], i) => (drawn[i] ? `${drawn[i - 1] ? "L" : "M"}${x - left} ${y - top}` : ""));
    line?.setAttribute("d", steps.join(""));
    for (const piece of pieces) piece.setAttribute("d", "");
    const group = plot.querySelector(`.trace${trace.uid}`);
    if (group) group.style.opacity = trace.opacity;
    const unmarked = [...drawn];
    for (const marker of group?.querySelectorAll(".point") ?? []) {
      const { i } = marker.__data__; // This is where Plotly keeps a marker's place in its trace.
      unmarked[i] = false;
      marker.setAttribute("transform", drawn[i] ? `translate(${points[i][0] - left},${points[i][1] - top})` : "scale(0)");
    }
    Object.assign(plot.data[place], { x: trace.x, y: trace.y, opacity: trace.opacity });
    return line || trace.visible === false || !(areRings(trace) ? unmarked : drawn).includes(true);
  });
}

/** Remove the shaded region, the vertical line and their texts from the layout, and return them as
 * SVG elements. The layout then stays the same from frame to frame, and Plotly need not redraw. */
function takeMarks(layout) {
  const { across, down, point } = pixelsOf(layout);
  const marks = layout.shapes.map((mark) => {
    if (mark.type === "line") {
      const d = `M${point(mark.x0, 1)[0]} ${down(0)}V${down(1)}`;
      return shape("path", { d, stroke: mark.line.color, "stroke-width": mark.line.width });
    }
    const corners = mark.path.slice(1, -1).split("L").map((pair) => point(...pair.split(",").map(Number)));
    const inside = corners.map(([x, y]) => [clamp(x, across(0), across(1)), y]);
    return shape("polygon", { points: inside.join(" "), fill: mark.fillcolor, opacity: mark.opacity });
  });
  for (const note of layout.annotations) {
    const [start, end] = layout.xaxis.range;
    const x = across(note.xref === "paper" ? note.x : (note.x - start) / (end - start));
    const y = down(1) + (note.yanchor === "top" ? 0.75 : -0.75) * layout.font.size;
    marks.push(shape("text", { x, y, fill: note.font.color, "text-anchor": "middle", "font-weight": 400 }));
    marks.at(-1).textContent = unescaped(note.text);
  }
  Object.assign(layout, { shapes: [], annotations: [] });
  return marks;
}

/** Fix the layout's margins at those now on screen. Plotly would fit them to the labels by drawing
 * everything again, which a drag has no time for. */
function keepMargins(layout, { plot, size, scale }) {
  const fitted = Object.values(layout).filter((axis) => axis?.automargin);
  const area = plot.querySelector(".nsewdrag");
  if (!fitted.length || !area) return;
  const [left, width] = [area.x.baseVal.value, area.width.baseVal.value];
  for (const axis of fitted) axis.automargin = false;
  Object.assign(layout.margin, { l: left / scale, r: (size.width - left - width) / scale, autoexpand: false });
}
