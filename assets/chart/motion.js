// A frame of a drag, painted without Plotly, whose own redraw is too slow for a moving hand.

function pixelsOf({ xaxis, yaxis, margin, width, height }) {
  const across = (share) => margin.l + share * (width - margin.l - margin.r);
  const down = (share) => margin.t + (1 - share) * (height - margin.t - margin.b);
  const point = (x, y) => [across(alongAxis(xaxis, x)), down(alongAxis(yaxis, y))];
  return { across, down, point };
}

/** Moves the curves that Plotly drew. False if one of them has no line or ring to move. */
function moveCurves(plot, { data, layout }) {
  const { point } = pixelsOf(layout);
  const areRings = ({ uid }) => uid?.endsWith("-rings");
  if (data.some((trace) => (trace.mode === "markers" && !areRings(trace)) || trace.mode === "none")) return false;
  return data.every((trace, place) => {
    const [line, ...pieces] = plot.querySelectorAll(`.trace${trace.uid} .js-line`);
    const points = trace.y.map((y, i) => (y === null ? [NaN] : point(trace.x[i], y)));
    const drawn = points.map((both) => both.every(Number.isFinite));
    const { l, t } = layout.margin;
    const steps = points.map(([x, y], i) => (drawn[i] ? `${drawn[i - 1] ? "L" : "M"}${x - l} ${y - t}` : ""));
    line?.setAttribute("d", steps.join(""));
    for (const piece of pieces) piece.setAttribute("d", "");
    const group = plot.querySelector(`.trace${trace.uid}`);
    if (group) group.style.opacity = trace.opacity;
    const unmarked = [...drawn];
    for (const marker of group?.querySelectorAll(".point") ?? []) {
      const { i } = marker.__data__; // where Plotly keeps a marker's place in its trace
      unmarked[i] = false;
      marker.setAttribute("transform", drawn[i] ? `translate(${points[i][0] - l},${points[i][1] - t})` : "scale(0)");
    }
    Object.assign(plot.data[place], { x: trace.x, y: trace.y, opacity: trace.opacity });
    return line || trace.visible === false || !(areRings(trace) ? unmarked : drawn).includes(true);
  });
}

/** The shaded region and the vertical rule, with their texts, taken out of the layout. */
function takeMarks(layout) {
  const { across, down, point } = pixelsOf(layout);
  const marks = layout.shapes.map((mark) => {
    if (mark.type === "line") {
      const d = `M${point(mark.x0, 1)[0]} ${down(0)}V${down(1)}`;
      return shape("path", { d, stroke: mark.line.color, "stroke-width": mark.line.width });
    }
    const corners = mark.path.slice(1, -1).split("L").map((pair) => point(...pair.split(",").map(Number)));
    const inside = corners.map(([x, y]) => [Math.min(Math.max(x, across(0)), across(1)), y]);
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

/** A payload with its vertical line moved. Null where the axis would have to grow for it. */
function withRule(payload, x, text) {
  const { layout } = payload.spec;
  const share = alongAxis(layout.xaxis, x);
  if (!(share > -1e-9 && share < 1 + 1e-9) || !layout.shapes.some(({ name }) => name === "rule")) return null;
  const position = layout.xaxis.type === "log" ? Math.log10(x) : x;
  const shapes = layout.shapes.map((mark) => (mark.name === "rule" ? { ...mark, x0: x, x1: x } : mark));
  const annotations = layout.annotations.map((note) => (note.name === "rule" ? { ...note, x: position, text } : note));
  return { ...payload, spec: { ...payload.spec, layout: { ...layout, shapes, annotations } }, moving: true };
}
