// The page of a lesson or an explorer on the static site: its steps, its answers and its keys.
// The address holds all its state, as in #step=2&answer=1&m=50. Each step is a <section>, and the
// one `Scene` of scene.js shows the current step's figure and controls.

const steps = JSON.parse(document.getElementById("steps").textContent);
const sections = [...document.querySelectorAll("section")];
const scene = new Scene(document.querySelector(".scene"), writeAddress, showWords);
const at = { step: 1, answered: false };

/** Return the address's fragment for a step, its answer, and the [name, value] pairs of moved controls. */
function addressOf(step, answered, moves = []) {
  const keys = [...(steps.length > 1 ? [["step", step]] : []), ...(answered ? [["answer", 1]] : []), ...moves];
  return `#${new URLSearchParams(keys)}`;
}

/** Put the controls' values into the address, without a new entry in the history. */
function writeAddress() {
  history.replaceState(null, "", addressOf(at.step, at.answered, scene.moves));
  offerReset();
}

/** Show the step's reset button if a control has moved, and hide it otherwise. */
function offerReset() {
  sections[at.step - 1].querySelector(".reset").hidden = !scene.moves.length;
}

/** Replace the step's text, question or answer, whose worked formulas follow the controls. The HTML comes
 * from the lesson's renderer, as the rest of the page does. */
function showWords(words) {
  for (const [name, html] of Object.entries(words)) {
    const holder = sections[at.step - 1].querySelector(`[data-section=${name}]`);
    if (holder.written !== html) holder.innerHTML = holder.written = html;
  }
}

/** Show the step, the answer and the controls' values that the address names. */
function followAddress() {
  const keys = new URLSearchParams(location.hash.slice(1));
  const before = at.step;
  at.step = Math.min(Math.max(parseInt(keys.get("step")) || 1, 1), steps.length);
  const section = sections[at.step - 1];
  const [answer, button] = [section.querySelector(".answer"), section.querySelector(".reveal")];
  at.answered = Boolean(button) && keys.get("answer") === "1";
  for (const each of sections) each.hidden = each !== section;
  if (answer) answer.hidden = !at.answered;
  if (button) Object.assign(button, { textContent: `${at.answered ? "Hide" : "Show"} the answer`, ariaExpanded: at.answered });
  document.querySelectorAll(".places a").forEach((link, i) => (link.ariaCurrent = i + 1 === at.step ? "step" : null));
  for (const button of document.querySelectorAll("[data-go]")) button.disabled = !steps[at.step - 1 + Number(button.dataset.go)];
  const step = steps[at.step - 1];
  scene.show(step, at.answered ? step.openings.length - 1 : 0, keys);
  offerReset();
  if (at.step !== before) scrollTo(0, 0);
}

/** Go forwards or backwards by this many steps. */
function go(by) {
  history.pushState(null, "", addressOf(at.step + by, false));
  followAddress();
}

/** Show the step with or without its answer, at the setting that its words describe. */
function restart(answered) {
  history.replaceState(null, "", addressOf(at.step, answered));
  followAddress();
}

/** Enter or leave the full screen, where the browser has one. */
function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
}

// A clicker sends Page Down and Page Up, and its blank-screen button sends B or a full stop.
const STEPS_BY_KEY = { arrowright: 1, pagedown: 1, arrowleft: -1, pageup: -1 };

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key.startsWith("arrow") && event.target.matches("input")) return;
  if (key === "f") toggleFullScreen();
  else if (steps[at.step - 1 + STEPS_BY_KEY[key]]) go(STEPS_BY_KEY[key]);
  else if (["a", "b", "."].includes(key) && sections[at.step - 1].querySelector(".reveal")) restart(!at.answered);
  else return;
  event.preventDefault();
});
// A slider would keep the focus after a drag, and take the clicker's arrow keys.
addEventListener("pointerup", () => setTimeout(() => document.activeElement.matches("[type=range]") && document.activeElement.blur()));
for (const button of document.querySelectorAll("[data-go]")) button.onclick = () => go(Number(button.dataset.go));
for (const button of document.querySelectorAll(".reveal")) button.onclick = () => restart(!at.answered);
for (const button of document.querySelectorAll(".reset")) button.onclick = () => restart(at.answered);
// Many steps wrap the header, which leaves the figure and its controls less of the screen.
const header = document.querySelector("header");
const measureHeader = () => document.body.style.setProperty("--header-height", `${header.offsetHeight}px`);
measureHeader();
addEventListener("resize", measureHeader);
addEventListener("hashchange", followAddress);
addEventListener("fullscreenchange", () => scene.opening && scene.draw());
matchMedia("(prefers-color-scheme: dark)").onchange = () => scene.chart.redrawIfStale();
followAddress();
