// The legend: real buttons, grouped by what the bounds promise, that switch curves on and off.

function swatch({ colour, dash, width, symbol }) {
  if (symbol) return element("i", { style: `color: ${colour}`, ariaHidden: "true" }, symbol);
  const picture = shape("svg", { viewBox: "0 0 40 10", "aria-hidden": "true" });
  const stroke = { stroke: colour, "stroke-width": width + 0.6, "stroke-dasharray": dash.join(" ") };
  picture.append(shape("path", { d: "M0 5H40", ...stroke }));
  return picture;
}

function drawLegend(container, entries, toggle) {
  const drawn = JSON.stringify([entries, !toggle]);
  if (container.drawn === drawn) return;
  container.drawn = drawn;
  const focused = container.contains(document.activeElement) && document.activeElement.dataset.id;
  const groups = new Map();
  for (const entry of entries) {
    if (!groups.has(entry.group)) {
      const heading = entry.group ? element("b", {}, `${entry.group}:`) : "";
      groups.set(entry.group, element("div", { className: "mb-group" }, heading));
    }
    if (!entry.id || !toggle) {
      groups.get(entry.group).append(element("span", {}, swatch(entry), entry.label));
      continue;
    }
    const button = element(
      "button",
      { title: `${entry.shown ? "Hide" : "Show"} ${entry.label}`, onclick: () => toggle(entry.id) },
      entry.shown ? swatch(entry) : "+",
      element("span", {}, entry.label),
    );
    button.dataset.id = entry.id;
    button.setAttribute("aria-pressed", entry.shown);
    groups.get(entry.group).append(button);
  }
  container.replaceChildren(...groups.values());
  if (focused) container.querySelector(`[data-id="${focused}"]`)?.focus();
}
