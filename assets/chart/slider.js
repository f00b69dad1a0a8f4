// Sliders that step through a list of values, their stops. A place is an index into that list.
// `Scrubber` handles the gestures of every slider in the dashboard, the HTML export and the static
// site. `FrameSlider` is the one under a chart whose frames (its curves at each stop) came with it.

const PLAY_SECONDS = 4;
const KEY_PAUSE_MS = 150; // A held arrow key commits only once it is let go.

/** A range input over stops, and its Play button. A gesture is a drag, a key press or a play. */
class Scrubber {
  /** Call `preview(place)` at each move of a gesture, and `commit(place)` at its end. If the user undoes
   * the gesture, call `cancel()` instead. */
  constructor({ preview, commit, cancel }) {
    Object.assign(this, { preview, commit, cancel, place: null });
    this.play = element("button", { className: "mb-play", onclick: () => this.togglePlay() });
    this.input = element("input", { type: "range", min: 0 });
    this.input.oninput = () => {
      this.playing = false;
      this.moveTo(this.input.valueAsNumber);
      if (!this.held) this.pause = setTimeout(() => this.release(), KEY_PAUSE_MS);
    };
    this.input.onpointerdown = () => (this.held = true);
    // The last input event of a drag can follow the pointer's release.
    this.input.onpointerup = this.input.onpointercancel = this.input.onblur = () =>
      setTimeout(() => {
        this.held = false;
        if (!this.isPlaying) this.release();
      });
    // A button elsewhere, such as Pin, must act on what is on screen. A key may leave the page.
    this.elsewhere = ({ type, target, key, defaultPrevented }) => {
      const isOnThisSlider = (target === this.play || target === this.input) && !defaultPrevented;
      if (key === "Escape") this.abandon();
      else if (isOnThisSlider || key === "Shift") return;
      else if (type === "keydown" && this.isPlaying) this.abandon();
      else this.release();
    };
    this.playing = false;
  }

  /** Return whether the user has a position that is not committed yet. */
  get busy() {
    return this.place !== null;
  }

  /** Stop any timer, and show the button as Pause or Play. */
  set playing(playing) {
    cancelAnimationFrame(this.nextTick);
    clearTimeout(this.pause);
    this.isPlaying = playing;
    this.play.textContent = playing ? "Pause" : "Play";
    this.play.classList.toggle("mb-playing", playing);
  }

  /** Preview a place, and watch for a click or key elsewhere, which ends the gesture. */
  moveTo(place) {
    if (place === this.place) return;
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, this.elsewhere, true);
    this.input.value = this.place = place;
    this.preview(place);
  }

  /** End the gesture without any callback, and return its last place, or null if there was none. */
  end() {
    const { place } = this;
    for (const type of ["pointerdown", "keydown"]) removeEventListener(type, this.elsewhere, true);
    [this.playing, this.place] = [false, null];
    return place;
  }

  /** End the gesture and commit its last place. */
  release() {
    if (!this.input.isConnected) return this.abandon();
    const place = this.end();
    if (place !== null) this.commit(place);
  }

  /** End the gesture and undo its previews. */
  abandon() {
    if (this.end() !== null) this.cancel();
  }

  /** Pause, or run to the last stop. A slider that is near its end starts again from the first. */
  togglePlay() {
    if (this.isPlaying) return this.release();
    const last = Number(this.input.max);
    const first = this.input.valueAsNumber > 0.85 * last ? 0 : this.input.valueAsNumber;
    const started = performance.now();
    const tick = () => {
      const place = first + Math.floor(((performance.now() - started) * last) / (1000 * PLAY_SECONDS));
      this.moveTo(Math.min(place, Number(this.input.max)));
      if (place >= this.input.max || !this.input.isConnected) this.release();
      else this.nextTick = requestAnimationFrame(tick);
    };
    this.playing = true;
    tick();
  }
}

/** The slider under a chart, whose frames came with the figure. */
class FrameSlider {
  /** Call `draw(dragging)` whenever `this.frame` must be painted, and `report` with the value on release.
   * */
  constructor(draw, report) {
    this.frame = null;
    this.readout = element("output");
    this.root = element("div", { className: "mb-slider" });
    this.scrubber = new Scrubber({
      preview: (place) => {
        this.rest(place);
        draw(true);
      },
      commit: () => {
        draw(false);
        report({ [this.slider.name]: this.value });
      },
      cancel: () => {
        this.show(this.slider);
        draw(false);
      },
    });
  }

  /** Return the values that the slider can take. */
  get stops() {
    return this.slider.frames.stops[this.slider.name];
  }

  /** Show a payload's slider at its current value, or hide this one if the payload has none. */
  show(slider) {
    const { scrubber } = this;
    // The answer to an earlier release must not pull the thumb from under the hand.
    if (slider?.name !== this.slider?.name) scrubber.end();
    this.slider = slider;
    this.root.hidden = !slider;
    if (!scrubber.busy) this.frame = null;
    if (!slider) return;
    if (!this.root.firstChild) this.root.append(scrubber.play, scrubber.input, this.readout);
    scrubber.input.max = this.stops.length - 1;
    scrubber.input.setAttribute("aria-label", `Live slider for ${slider.label}`);
    if (scrubber.busy) return;
    const distances = this.stops.map((value) => Math.abs(value - slider.current));
    scrubber.input.value = distances.indexOf(Math.min(...distances));
    this.say(slider.text);
  }

  /** Put the thumb on a stop, and look its frame up. */
  rest(place) {
    const { name, frames, texts } = this.slider;
    this.frame = frameAt(frames, { [name]: place });
    this.value = this.stops[place];
    this.scrubber.input.value = place;
    this.say(texts[place]);
  }

  /** Write the value beside the slider, and tell screen readers. */
  say(text) {
    this.readout.textContent = `${this.slider.label} = ${text}`;
    this.scrubber.input.setAttribute("aria-valuetext", text);
  }
}
