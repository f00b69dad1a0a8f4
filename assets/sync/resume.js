// Holds this tab's note (see pages/sync/resuming.py), and gives it to each new server session.

const KEY = "metabounds";
const COOKIE_SECONDS = 7 * 24 * 3600;

const isCharacter = (key) => /^\S$/.test(key); // typing one commits nothing

function storedNote() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null; // the browser forbids storage
  }
}

function store({ note, resumed, cookie }) {
  const earlier = storedNote();
  if (earlier && earlier.token !== note.token && !resumed) return; // the server has yet to see it
  try {
    sessionStorage.setItem(KEY, JSON.stringify(note));
    if (cookie) document.cookie = `${cookie}; path=/; max-age=${COOKIE_SECONDS}; SameSite=Lax`;
  } catch {
    // Without storage, a reload keeps only what the link holds.
  }
}

function watch(closedPath) {
  const app = document.querySelector('[data-testid="stApp"]');
  const isConnected = () => app.dataset.testConnectionState === "CONNECTED";
  const tab = { token: null, inDoubt: false };
  let wasConnected = true;
  let unanswered = false; // the user may have changed a control, and no run has followed
  new MutationObserver(() => {
    const reconnected = isConnected() && !wasConnected;
    wasConnected = isConnected();
    if (reconnected) {
      // An idle page does not rerun on reconnecting, and a new session would miss its first event.
      tab.inDoubt = unanswered;
      tab.send(tab.inDoubt ? {} : { token: null, ...storedNote() });
    } else if (isConnected() && app.dataset.testScriptState === "running") unanswered = false;
  }).observe(app, { attributeFilter: ["data-test-connection-state", "data-test-script-state"] });
  addEventListener("pointerup", () => (unanswered = true), true);
  addEventListener("keydown", ({ key }) => (unanswered ||= !isCharacter(key)), true);
  addEventListener("pagehide", () => {
    if (!Object.keys(storedNote()?.work ?? {}).length) return;
    const request = { method: "POST", headers: { "X-Tab": tab.token }, keepalive: true };
    fetch(closedPath, request).catch(() => {});
  });
  return tab;
}

export default function ({ data, setTriggerValue }) {
  if (data.note) return store(data);
  const tab = (window.metaboundsTab ??= watch(data.closedPath));
  tab.send = (note) => setTriggerValue("note", note);
  if (tab.token === data.token) return;
  // A new session takes a control's value for its starting value, and would never apply it.
  if (tab.inDoubt) return location.reload();
  tab.token = data.token;
  const note = storedNote();
  if (data.ask || (note && note.token !== data.token)) tab.send({ token: null, ...note });
}
