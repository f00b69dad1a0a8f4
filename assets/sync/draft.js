// Keeps the draft, the Markdown lesson that the visitor is writing, in this browser's localStorage.
// The session holds only a copy (see pages/sync/draft.py), so the draft outlives a reload, a closed
// tab and a restart. The "keeper" stores it and sends it through a channel of handshake.js. The text
// box, editor/editor.js, finds the keeper at `window.metaboundsDraft` and becomes its `editor`.

const DRAFT_KEY = "metabounds-draft";

/** The stored draft of this browser, as one tab sees it. */
class Keeper {
  constructor() {
    // Released versions have stored this record, so its key and its fields must stay readable.
    // `earlier` is the text that was last replaced whole, `untouched` says that the user has not
    // written in this one, and `revision` is a random id that changes with every save.
    this.record = { text: "", earlier: "", untouched: false, revision: null };
    this.isSaved = true;
    this.channel = openChannel((write) => {
      if (write) this.save(write);
      this.tell();
    });
    // The browser fires this event when another tab has changed the draft.
    addEventListener("storage", ({ key }) => {
      if (key !== DRAFT_KEY) return;
      this.load();
      this.editor?.refresh();
      this.tell();
    });
  }

  /** Read the stored draft, unless the last save failed, which leaves the newer one in memory. */
  load() {
    try {
      if (this.isSaved) this.record = JSON.parse(localStorage.getItem(DRAFT_KEY)) ?? this.record;
    } catch {
      this.isSaved = false; // The browser forbids storage.
    }
  }

  /** Change these fields of the record, and store it as a new revision. */
  save(changes) {
    this.record = { ...this.record, revision: Math.random().toString(36).slice(2), ...changes };
    try {
      localStorage.setItem(DRAFT_KEY, JSON.stringify(this.record));
      this.isSaved = true;
    } catch {
      this.isSaved = false; // The storage is forbidden or full, and the editor says so.
    }
  }

  /** Send the draft to the session. Give the cursor's `line` if the preview should go there. */
  tell(line = null) {
    this.channel.send({ ...this.record, line });
  }
}

/** Take in the session's request, and send the draft if the session's copy is of another revision. */
export default function ({ data: { revision, handshake }, parentElement, setTriggerValue }) {
  const keeper = (window.metaboundsDraft ??= new Keeper());
  keeper.load();
  keeper.channel.receive(handshake);
  keeper.editor?.refresh();
  // The editor sends the draft itself when the typing pauses.
  const willBeSent = keeper.channel.isWaiting || keeper.editor?.isTyping;
  if (keeper.record.revision !== revision && !willBeSent) keeper.tell();
  keeper.channel.connect(parentElement, setTriggerValue);
}
