// The text box of the lesson editor, with the list of the draft's faults below it. The draft is the
// Markdown lesson that is being written. pages/layouts/lesson_editor.py mounts this as a Streamlit
// component, and draws the preview beside it. The "keeper" of sync/draft.js stores the draft in the
// browser and sends it to the server. Every keystroke is stored at once, but the server, which
// redraws the preview, is told only when the typing pauses. A step's "place" is its number, and both
// steps and lines are counted from 1.

const PAUSE_MS = 350;

/** Return a new element that has these properties. */
const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** The text box and its list of faults. One instance lasts through all of Streamlit's reruns. */
class Editor {
  constructor(parent, keeper) {
    this.keeper = keeper;
    this.box = createElement("textarea", { ariaLabel: "Your lesson, in Markdown", placeholder: "# Your lesson's title" });
    this.faults = createElement("div", { className: "mb-faults", role: "status" });
    this.root = createElement("div", { className: "mb-editor" });
    this.root.append(this.box, this.faults);
    parent.append(this.root);
    this.box.oninput = () => {
      keeper.save({ text: this.box.value, untouched: false });
      this.reportAfterPause();
    };
    // Moving the cursor matters to the server only if the cursor enters another step.
    this.box.onclick = this.box.onkeyup = () => {
      if (this.placeOf(this.line) !== this.place) this.reportAfterPause();
    };
    // A button that is clicked next, such as Download, must see the latest text.
    this.box.onblur = () => {
      if (this.isTyping) this.report();
    };
    keeper.editor = this;
  }

  /** Return the number of the line that holds the cursor. */
  get line() {
    return this.box.value.slice(0, this.box.selectionStart).split("\n").length;
  }

  /** Return the number of the step that holds this line. Lines above the first step belong to it. */
  placeOf(line) {
    return Math.max(this.starts.filter((start) => start <= line).length, 1);
  }

  /** Report to the server once PAUSE_MS have passed with no further call of this method. */
  reportAfterPause() {
    clearTimeout(this.timer);
    this.isTyping = true;
    this.timer = setTimeout(() => this.report(), PAUSE_MS);
  }

  /** Send the draft and the cursor's line to the server now, so that the preview follows them. */
  report() {
    clearTimeout(this.timer);
    this.isTyping = false;
    this.keeper.tell(this.line);
  }

  /** Show the stored draft if the server or another tab has changed it, and keep the cursor's place. */
  refresh() {
    const { box } = this;
    if (box.value === this.keeper.record.text) return;
    const { selectionStart, scrollTop } = box;
    box.value = this.keeper.record.text;
    Object.assign(box, { selectionStart, selectionEnd: selectionStart, scrollTop });
  }

  /** Scroll to a line and put the cursor at its end. With `select`, select the whole line. */
  goTo(line, select = false) {
    const { box } = this;
    const lines = box.value.split("\n").slice(0, line);
    const end = lines.join("\n").length;
    // Lines wrap, so only a copy of the box can say how far down this one is.
    const copy = Object.assign(box.cloneNode(), { value: lines.slice(0, -1).join("\n") });
    copy.style.cssText = `position: absolute; visibility: hidden; height: 0; min-height: 0; width: ${box.offsetWidth}px`;
    this.root.append(copy);
    box.scrollTop = copy.scrollHeight - 70;
    copy.remove();
    box.setSelectionRange(select ? end - lines.at(-1).length : end, end);
  }

  /**
   * Take in what the server read from the draft. `starts` holds each step's first line, `place` is
   * the step in the preview, and `faults` holds a [line, message] pair for each fault.
   */
  show({ starts, place, faults }) {
    const hasMoved = place !== this.place;
    Object.assign(this, { starts, place });
    this.refresh();
    const isWriting = this.isTyping || document.activeElement === this.box;
    // The cursor follows Back and Next, but is never taken from someone who is writing.
    if (hasMoved && !isWriting && starts.length && this.placeOf(this.line) !== place) this.goTo(starts[place - 1]);
    // The list is rebuilt only when it changes, so that a rerun does not replace a button mid-click.
    const listed = JSON.stringify([faults, this.keeper.isSaved]);
    if (listed === this.listed) return;
    this.listed = listed;
    const buttons = faults.map(([line, text]) => createElement("button", { textContent: text, onclick: () => this.selectLine(line) }));
    const kept = this.keeper.isSaved ? "The draft is kept in this browser." : "This browser cannot keep the draft, so download it.";
    const count = faults.length === 1 ? "1 fault" : `${faults.length || "No"} faults`;
    this.faults.replaceChildren(createElement("div", { textContent: `${count}. ${kept}` }), ...buttons);
  }

  /** Select the line of a fault that was clicked, and bring the preview to its step. */
  selectLine(line) {
    this.box.focus();
    this.goTo(line, true);
    this.report();
  }
}

/** Create the editor if it is not on the page, and update it. Streamlit calls this with new data. */
export default async function ({ data, parentElement }) {
  // This script can load before draft.js, so it waits for the keeper.
  while (!window.metaboundsDraft) await new Promise(requestAnimationFrame);
  if (!parentElement.editor?.root.isConnected) parentElement.editor = new Editor(parentElement, window.metaboundsDraft);
  parentElement.editor.show(data);
}
