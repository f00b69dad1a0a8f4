// The dashboard's sliders. Each has a box with its exact value, and tells `live` where it is.

const REPEAT_MS = 2000;

class Slider {
  constructor(group) {
    this.group = group;
    this.scrubber = new Scrubber({
      preview: (place) => {
        const [value, text] = this.stops[place];
        this.say(text);
        live.drag(this, value, text);
      },
      commit: (place) => this.commit(this.stops[place][0]),
      cancel: () => {
        this.show(this.spec);
        live.drop(true);
      },
    });
    const { play, input } = this.scrubber;
    input.onpointerenter = input.onfocus = () => live.prepare(this);
    this.heading = element("div", { className: "mb-heading" });
    this.label = element("span", { className: "mb-label" });
    this.box = element("input", { type: "text", className: "mb-box", spellcheck: false, autocomplete: "off" });
    this.box.onfocus = () => this.box.select();
    this.box.oninput = () => this.fitBox((this.isTyping = true));
    this.box.onblur = () => this.commitTyped();
    this.box.onkeydown = ({ key }) => {
      if (key === "Enter") this.commitTyped();
      if (key === "Escape") this.show(this.spec, (this.isTyping = false));
    };
    this.tag = element("button", { className: "mb-tag", onclick: () => this.commit(null) });
    this.refusal = element("div", { className: "mb-refusal", role: "alert" });
    const rows = [element("div", {}, this.label, this.box), element("div", {}, play, input, this.tag)];
    this.root = element("div", { className: "mb-dial" }, this.heading, ...rows, this.refusal);
  }

  show(spec) {
    const { scrubber, box, tag } = this;
    this.spec = spec;
    this.root.dataset.slider = spec.key;
    this.heading.textContent = spec.heading;
    Object.assign(this.label, { textContent: spec.label, title: `${spec.label}. ${spec.help}` });
    scrubber.input.ariaLabel = spec.label;
    scrubber.play.title = `Run through the values of ${spec.symbol}`;
    box.ariaLabel = `Exact value of ${spec.symbol}`;
    // The answer to an earlier move must not pull the thumb from under the hand.
    if (scrubber.busy || spec.name in this.group.unheard) return;
    this.stops = spec.stops;
    scrubber.input.max = spec.stops.length - 1;
    scrubber.input.value = spec.stops.findIndex(([value]) => value === spec.value);
    scrubber.input.disabled = scrubber.play.disabled = spec.stops.length < 2;
    Object.assign(tag, { textContent: spec.tag + (spec.resets ? " ↺" : ""), hidden: !spec.tag, disabled: !spec.resets });
    tag.title = spec.resets ? "This value is set by hand. Click to let it follow the rest again." : "";
    const [message, typed] = spec.refusal ?? [];
    this.refusal.textContent = message ?? "";
    box.ariaInvalid = Boolean(typed);
    if (!this.isTyping) this.say(typed || spec.text);
  }

  say(text) {
    this.box.value = this.scrubber.input.ariaValueText = text;
    this.fitBox();
  }

  fitBox() {
    this.box.style.width = `${Math.max(this.box.value.length, 4) + 1.5}ch`;
  }

  commitTyped() {
    if (!this.isTyping) return;
    this.isTyping = false;
    this.commit(this.box.value);
  }

  commit(value) {
    this.group.tell(this.spec.name, value);
    live.drop(false);
  }
}

/** The sliders of one component, and the moves that the server has yet to confirm. */
class SliderGroup {
  constructor(parent) {
    Object.assign(this, { sliders: new Map(), unheard: {} });
    this.root = element("div", { className: "mb-dials" });
    parent.append(this.root);
    live.groups.add(this);
  }

  show({ context, heard, sliders }) {
    this.context = context;
    if (heard === this.token) this.unheard = {};
    const keys = sliders.map(({ key }) => key);
    if (keys.join() !== [...this.sliders.keys()].join()) {
      for (const [key, slider] of this.sliders) if (!keys.includes(key)) slider.scrubber.abandon();
      this.sliders = new Map(keys.map((key) => [key, this.sliders.get(key) ?? new Slider(this)]));
      this.root.replaceChildren(...[...this.sliders.values()].map(({ root }) => root));
    }
    for (const spec of sliders) this.sliders.get(spec.key).show(spec);
    live.settle();
  }

  tell(name, value) {
    delete this.unheard[name]; // so that the moves keep their order
    this.unheard[name] = value;
    this.token = Math.random().toString(36).slice(2);
    this.repeat();
  }

  repeat() {
    this.toldAt = performance.now();
    this.send({ token: this.token, moves: this.unheard });
  }

  /** A move is lost while the connection is down, and a restarted server ignores the first. */
  repeatIfUnheard() {
    if (Object.keys(this.unheard).length && performance.now() - this.toldAt > REPEAT_MS) this.repeat();
  }

  remove() {
    for (const slider of this.sliders.values()) slider.scrubber.abandon();
    live.groups.delete(this);
  }
}
