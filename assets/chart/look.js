// Fits a Plotly spec to the screen: dark colours, and larger or smaller type and lines.

function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 382; // light text
}

const SCALED_KEYS = new Set(["size", "width", "ax", "ay", "standoff", "l", "r", "t", "b"]);
const DATA_KEYS = new Set(["x", "y", "z", "text", "name", "contours"]);

/** A copy of `value` with `colours` swapped and its lengths multiplied by `scale`. */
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

const LEAST_TYPE = 11;
const span = ({ range }) => range[1] - range[0];

/** The width at which a drawing's usual text can be read, as far as `height` lets it grow. */
function legibleWidth({ data, layout }, height) {
  const heights = data.find(({ uid }) => uid === "writings")?.meta.filter(Boolean).sort((a, b) => a - b);
  if (!heights?.length) return 0;
  const unit = Math.min(LEAST_TYPE / heights[heights.length >> 1], (height - 8) / span(layout.yaxis));
  return Math.floor(unit * span(layout.xaxis));
}

const TALLEST_ON_A_PHONE = 460;

/** On a phone a drawing takes only the height that its shape needs. 0 for other figures. */
function drawingHeight(spec, width) {
  const { xaxis, yaxis } = spec.layout;
  if (!yaxis.scaleanchor) return 0;
  const drawn = Math.max(width, legibleWidth(spec, TALLEST_ON_A_PHONE));
  return Math.min(TALLEST_ON_A_PHONE, Math.ceil((drawn * span(yaxis)) / span(xaxis)) + 8);
}

/** Shrinks a drawing's texts to the heights that they may have in its own units. */
function fitWritings({ data, layout }) {
  const writings = data.find(({ uid }) => uid === "writings");
  if (!writings) return;
  const unit = Math.min((layout.width - 8) / span(layout.xaxis), (layout.height - 8) / span(layout.yaxis));
  writings.textfont.size = writings.meta.map((height) => Math.min(1.15 * layout.font.size, (height ?? Infinity) * unit));
}
