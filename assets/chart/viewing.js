// With no server, the page itself applies the zooms and legend clicks that a chart reports.

function asViewed(saved, view) {
  const payload = structuredClone(saved);
  const { layout, data } = payload.spec;
  for (const name of ["x", "y"]) {
    const [range, axis] = [view[`${name}range`], layout[`${name}axis`]];
    if (!range) continue;
    const ticks = { tickvals: undefined, ticktext: undefined, tickformat: "~g", nticks: 6 };
    Object.assign(axis, ticks, { range: axis.type === "log" ? range.map(Math.log10) : range });
    payload.zoomed = true;
  }
  for (const entry of payload.legend.filter(({ id, parameter }) => id && view[parameter]?.includes(id) === false)) {
    entry.shown = false;
    const isIts = (trace) => trace.uid.replace(/^ghost\d_|-rings$/g, "") === (entry.line || entry.id);
    for (const trace of data.filter(isIts)) trace.visible = false;
  }
  return payload;
}
