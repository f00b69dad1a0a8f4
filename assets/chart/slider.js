// The live slider. It steps through frames that the core computed, and holds no formula.

const PLAY_SECONDS = 4;

class LiveSlider {
  /** `preview` draws the frame in `this.frame`, and `commit` makes its value the scenario's. */
  constructor(preview, commit) {
    Object.assign(this, { preview, commit, frame: null });
    this.play = element("button", { className: "mb-play", onclick: () => this.togglePlay() });
    this.input = element("input", { type: "range", min: 0 });
    this.readout = element("output");
    this.root = element("div", { className: "mb-slider" });
    this.input.oninput = () => {
      this.playing = false;
      this.moveTo(this.input.valueAsNumber);
    };
    // A button elsewhere, such as Pin, must act on the frame that is on screen.
    addEventListener("pointerdown", ({ target }) => this.isPlaying && !this.root.contains(target) && this.release(), true);
    this.input.onpointerdown = () => (this.held = true);
    // A drag that ends where it began fires no change, so the pointer's release counts instead.
    this.input.onchange = () => this.held || this.release();
    this.input.onpointerup = this.input.onpointercancel = () =>
      setTimeout(() => {
        this.held = false;
        this.release();
      });
  }

  set playing(playing) {
    cancelAnimationFrame(this.nextTick);
    this.isPlaying = playing;
    this.play.textContent = playing ? "Pause" : "Play";
  }

  show(slider) {
    // The answer to an earlier release must not pull the thumb from under the hand.
    const busy = (this.held || this.isPlaying) && slider?.name === this.slider?.name;
    this.slider = slider;
    this.root.hidden = !slider;
    if (!busy) [this.frame, this.playing] = [null, false];
    if (!slider) return;
    if (!this.root.firstChild) this.root.append(this.play, this.input, this.readout);
    this.input.max = slider.frames.length - 1;
    this.input.setAttribute("aria-label", `Live slider for ${slider.label}`);
    if (busy) return;
    const distances = slider.frames.map(({ value }) => Math.abs(value - slider.current));
    this.input.value = distances.indexOf(Math.min(...distances));
    this.say(slider.text);
  }

  say(text) {
    this.readout.textContent = `${this.slider.label} = ${text}`;
    this.input.setAttribute("aria-valuetext", text);
  }

  moveTo(index) {
    const frame = this.slider.frames[index];
    if (frame === this.frame) return;
    this.frame = frame;
    this.input.value = index;
    this.say(frame.text);
    this.preview(true);
  }

  release() {
    this.playing = false;
    if (!this.frame) return;
    this.preview(false);
    this.commit({ [this.slider.name]: this.frame.value });
  }

  togglePlay() {
    if (this.isPlaying) return this.release();
    const last = this.slider.frames.length - 1;
    const first = this.input.valueAsNumber > 0.85 * last ? 0 : this.input.valueAsNumber;
    const started = performance.now();
    const tick = () => {
      const end = this.slider.frames.length - 1;
      const index = first + Math.floor(((performance.now() - started) * last) / (1000 * PLAY_SECONDS));
      this.moveTo(Math.min(index, end));
      if (index >= end) this.release();
      else this.nextTick = requestAnimationFrame(tick);
    };
    this.playing = true;
    tick();
  }
}

/** The spec with a frame's moving parts put in. */
function withFrame({ data, layout }, frame) {
  const labels = layout.annotations.filter(({ name }) => name.startsWith("label:"));
  return {
    data: data.map((trace) => ({ ...trace, ...frame.traces[trace.uid] })),
    layout: { ...layout, shapes: frame.shapes, annotations: [...frame.annotations, ...labels] },
  };
}
