// Keys for the lecturer. `data` maps a key to the name of the button that it presses.

export default function ({ data }) {
  const pressed = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("[role=dialog]")) return;
    const { target, key } = event;
    const isSlider = target.matches("[type=range], [role=slider], [role=radio]");
    // A menu keeps the focus after a choice, and would take the clicker's keys for a search.
    const isClosedMenu = target.matches("[role=combobox]:not([aria-expanded=true])");
    const isTyping = !isSlider && !isClosedMenu && target.matches("input, textarea, [role=option]");
    if (isTyping || (isSlider && key.startsWith("Arrow"))) return;
    if (key === "f") {
      if (document.fullscreenElement) document.exitFullscreen();
      else document.documentElement.requestFullscreen?.();
    }
    if (!data[key]) return;
    event.preventDefault();
    event.stopPropagation();
    document.querySelector(`.st-key-${data[key]} button:enabled`)?.click();
  };
  // A slider would keep the focus after a drag, and take the clicker's arrow keys.
  const released = () =>
    setTimeout(() => document.activeElement.matches("[type=range], [role=slider], [role=radio]") && document.activeElement.blur());
  addEventListener("keydown", pressed, true);
  addEventListener("pointerup", released, true);
  return () => {
    removeEventListener("keydown", pressed, true);
    removeEventListener("pointerup", released, true);
  };
}
