// Shows the words of a lesson's step, from the HTML that core/lessons/ made of them. Beside a figure
// they shrink until they fit the screen, through the CSS variable --fit, which scales their font.
// pages/layouts/lesson_step.py mounts this script, and sync/streamlit.js comes before it.

const SMALLEST = 0.7;
const ROOM_FOR_BUTTONS_REM = 3.9;

/** Shrink the words to fit, except on a phone. If they are still too long, scroll to the answer. */
function fit(root) {
  Object.assign(root.style, { maxHeight: "", overflowY: "" });
  root.style.setProperty("--fit", 1);
  if (!root.fits || innerWidth <= 640) return;
  const top = streamlitPage.topOf(root);
  const room = Math.max(innerHeight - top - ROOM_FOR_BUTTONS_REM * parseFloat(getComputedStyle(document.documentElement).fontSize), 200);
  const isWide = () => [...root.querySelectorAll(".display, .formula")].some((each) => each.scrollWidth > each.clientWidth + 1);
  for (let size = 0.97; size >= SMALLEST && (root.offsetHeight > room || isWide()); size -= 0.03) root.style.setProperty("--fit", size);
  if (root.offsetHeight <= room) return;
  Object.assign(root.style, { maxHeight: `${room}px`, overflowY: "auto" });
  const answer = root.querySelector(".lesson-answer");
  root.scrollTop = answer ? answer.offsetTop - room / 4 : 0;
}

/** Show this HTML, and keep it fitted to the screen if `fits` is set. */
export default function ({ data: { html, fits }, parentElement }) {
  if (!parentElement.words?.isConnected) {
    const root = (parentElement.words = Object.assign(document.createElement("div"), { className: "lesson" }));
    parentElement.append(root);
    // Presenting, a message above it and the window's size each change the room, and none is announced.
    const watch = setInterval(() => {
      if (!root.isConnected) return clearInterval(watch);
      const around = [innerHeight, root.offsetWidth, Math.round(streamlitPage.topOf(root))].join();
      if (around !== root.around) fit(root);
      root.around = around;
    }, 200);
  }
  const root = parentElement.words;
  if (root.html === html && root.fits === fits) return;
  Object.assign(root, { html, fits, innerHTML: html });
  fit(root);
}
