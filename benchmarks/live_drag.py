"""Repaints a second while the live slider is dragged with the mouse, in Chromium."""

import time

from serving import browser, serving

VIEWS = (
    ("/?drag=delta", 1280, 720),
    ("/formulas?drag=train_loss&show=gap", 1280, 720),
    ("/?drag=c1&present=1&ghosts=m=20", 1920, 1080),
)
# Counts the browser's frames in which a curve's drawn path differs from the frame before.
COUNT = """plot => {
  const drawn = () => [...plot.querySelectorAll('.js-line')].map(l => l.getAttribute('d')).join();
  let before = drawn();
  window.repaints = 0;
  (function look() {
    const now = drawn();
    if (now !== before) window.repaints += 1;
    before = now;
    requestAnimationFrame(look);
  })();
}"""


def repaints_a_second(page):
    slider = page.locator(".mb-slider:not([hidden]) input")
    slider.wait_for()
    page.wait_for_timeout(2500)
    box = slider.bounding_box()
    y, (left, right) = (
        box["y"] + box["height"] / 2,
        (box["x"] + share * box["width"] for share in (0.05, 0.95)),
    )
    page.mouse.move(left, y)
    page.mouse.down()
    page.locator("[data-testid=stMain] .mb-plot").first.evaluate(COUNT)
    started = time.perf_counter()
    for x in (right, left) * 2:
        page.mouse.move(x, y, steps=40)
    return page.evaluate("repaints") / (time.perf_counter() - started)


if __name__ == "__main__":
    with serving() as address, browser() as chromium:
        for path, width, height in VIEWS:
            page = chromium.new_page(viewport={"width": width, "height": height})
            page.goto(address + path)
            print(
                f"{path} at {width}×{height}: {repaints_a_second(page):.0f} a second (target: 20)"
            )
            page.close()
