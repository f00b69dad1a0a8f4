// Keeps the lecturer's draft in this browser, and tells the server of it. The server holds only a
// copy (see pages/sync/draft.py), so the draft outlives a reload, a closed tab and a restart.

const KEY = "metabounds-draft";
const REPEAT_MS = 2500;

function newKeeper() {
  const keeper = {
    record: { text: "", earlier: "", untouched: false, revision: null },
    isSaved: true,
    written: null, // the last of the server's changes that was taken
    answered: null, // the server's question, until it has the answer
    toldAt: 0,

    load() {
      try {
        if (this.isSaved) this.record = JSON.parse(localStorage.getItem(KEY)) ?? this.record;
      } catch {
        this.isSaved = false; // the browser forbids storage
      }
    },

    save(changes) {
      this.record = { ...this.record, revision: Math.random().toString(36).slice(2), ...changes };
      try {
        localStorage.setItem(KEY, JSON.stringify(this.record));
        this.isSaved = true;
      } catch {
        this.isSaved = false;
      }
    },

    /** `line` is where the cursor is, if the preview should go there. */
    tell(line = null) {
      this.toldAt = performance.now();
      if (this.element.isConnected) this.send("event", { ...this.record, line, written: this.written });
    },

    get isUnheard() {
      return this.record.revision !== this.heard || Boolean(this.answered);
    },
  };
  addEventListener("storage", ({ key }) => {
    if (key !== KEY) return;
    keeper.load();
    keeper.editor?.refresh();
    keeper.tell();
  });
  // What is sent while the connection is down is lost.
  setInterval(() => {
    if (keeper.isUnheard && !keeper.editor?.isTyping && performance.now() - keeper.toldAt > REPEAT_MS) keeper.tell();
  }, 500);
  return keeper;
}

export default function ({ data: { revision, write, ask }, parentElement, setTriggerValue }) {
  const keeper = (window.metaboundsDraft ??= newKeeper());
  const isNew = keeper.element !== parentElement;
  Object.assign(keeper, { element: parentElement, send: setTriggerValue, heard: revision });
  keeper.load();
  if (write && write.revision !== keeper.written) {
    keeper.written = write.revision;
    keeper.save(write);
  }
  keeper.editor?.refresh();
  const isAsked = ask && ask !== keeper.answered;
  keeper.answered = ask;
  if (isAsked || (isNew && keeper.isUnheard)) keeper.tell();
}
