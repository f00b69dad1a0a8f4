// The card that explains a name, such as a bound's in a legend or a slider's label. It opens when the
// name is hovered, focused or touched, and closes on Escape or when the user goes elsewhere. The page
// has one card. It is placed right after the name, so that Tab reaches its links, and it is a popover,
// so that no scrolling panel can clip it.

const OPEN_AFTER_MS = 300; // A pointer that only passes over a name opens nothing.
const CLOSE_AFTER_MS = 400; // The pointer has this long to cross from the name to the card.
const CARD_MARGIN = 8;

const explanation = {
  card: null,
  name: null, // This is the element that the open card explains.
  timer: 0,

  /** Make `name` open the card. `content()` returns its paragraphs and then its links and buttons. The
   * card goes after the element `after`. A touch opens the card in place of the name's usual click. */
  attach(name, content, after = name) {
    // Another figure can replace the name while a hover waits, and its content is then gone too.
    const open = () => name.isConnected && this.open(name, content(), after);
    let isTouched = false;
    name.addEventListener("pointerenter", ({ pointerType, buttons }) => {
      if (pointerType !== "touch" && !buttons) this.later(open, OPEN_AFTER_MS);
    });
    name.addEventListener("pointerleave", (event) => this.left(event));
    name.addEventListener("pointerdown", ({ pointerType }) => (isTouched = pointerType === "touch"));
    name.addEventListener("focus", () => name.matches(":focus-visible") && open());
    name.addEventListener("keydown", () => (isTouched = false));
    const clicked = (event) => {
      if (isTouched) event.stopImmediatePropagation();
      if (isTouched || !name.onclick) open();
    };
    name.addEventListener("click", clicked, true);
  },

  /** Call `action` after a delay, in place of whatever was waiting. */
  later(action, delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, delay);
  },

  /** Close the card soon, since the mouse has left it or its name. */
  left({ pointerType }) {
    if (pointerType !== "touch") this.later(() => this.close(), CLOSE_AFTER_MS);
  },

  /** Return a new card, and start to watch for the events that close it. */
  create() {
    const card = element("div", { className: "mb-card", id: "mb-card", popover: "manual", role: "note" });
    card.onpointerenter = () => clearTimeout(this.timer);
    card.onpointerleave = (event) => this.left(event);
    const closeIfElsewhere = ({ target }) => {
      if (!card.contains(target) && !this.name?.contains(target)) this.close();
    };
    for (const type of ["pointerdown", "focusin", "wheel"]) addEventListener(type, closeIfElsewhere, true);
    const closeOnEscape = (event) => {
      if (event.key !== "Escape" || !this.name?.isConnected) return;
      event.stopImmediatePropagation(); // Escape would also end a presentation.
      if (card.contains(document.activeElement)) this.name.focus();
      this.close();
    };
    addEventListener("keydown", closeOnEscape, true);
    return card;
  },

  /** Show the card, whose first paragraph is its heading. It goes above `name`, or below it if there is no
   * room. A slider's card goes beside its row if it can, so that it covers no other slider. */
  open(name, [[heading, ...paragraphs], ...actions], after) {
    this.close();
    const card = (this.card ??= this.create());
    const texts = paragraphs.map((text) => element("p", {}, text));
    card.replaceChildren(element("b", {}, heading), ...texts, ...actions);
    card.classList.toggle("mb-dark", isDark(after));
    after.after(card);
    card.showPopover();
    const { left, top, bottom } = name.getBoundingClientRect();
    const above = top - card.offsetHeight - 2;
    const rowEnd = name.closest(".mb-slider-row")?.getBoundingClientRect().right ?? Infinity;
    const lastLeft = innerWidth - card.offsetWidth - CARD_MARGIN;
    const lastTop = innerHeight - card.offsetHeight - CARD_MARGIN;
    const [x, y] = rowEnd < lastLeft ? [rowEnd + 2, Math.min(top, lastTop)] : [left, above > CARD_MARGIN ? above : bottom + 2];
    Object.assign(card.style, { left: `${clamp(x, CARD_MARGIN, lastLeft)}px`, top: `${y}px` });
    name.setAttribute("aria-describedby", card.id);
    this.name = name;
  },

  /** Close the card, if it is open. */
  close() {
    clearTimeout(this.timer);
    this.name?.removeAttribute("aria-describedby");
    this.card?.remove();
    this.name = null;
  },
};
