"""From a slider's release to the repainted curves, in Chromium, beside a bare page."""

import statistics
import sys

from serving import ROOT, browser, serving

BARE = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    ROOT / "benchmarks" / "bare_page.py",
    "--server.port",
)
# A timer set during a frame fires once that frame has been painted.
WATCH = """plot => {
  const drawn = () => [...plot.querySelectorAll('.js-line')].map(l => l.getAttribute('d')).join();
  const before = drawn();
  window.repainted = new Promise(done => addEventListener('pointerup', ({timeStamp}) => {
    (function look() {
      if (drawn() === before) requestAnimationFrame(look);
      else setTimeout(() => done(performance.now() - timeStamp));
    })();
  }, {once: true, capture: true}));
}"""


def milliseconds(page, move):
    thumb = page.locator(".st-key-compare-delta [data-testid=stSliderThumbValue]").bounding_box()
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] + 8
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + (50 if move % 2 else -50), y, steps=3)
    page.locator("[data-testid=stMain] .mb-plot").first.evaluate(WATCH)
    page.wait_for_timeout(100)
    page.mouse.up()
    taken = page.evaluate("repainted")
    page.wait_for_timeout(900)
    return taken


def opened(chromium, address):
    page = chromium.new_page(viewport={"width": 1280, "height": 720})
    page.goto(address)
    page.locator("[data-testid=stMain] .js-line").first.wait_for(state="attached")
    page.wait_for_timeout(3000)
    return page


def main():
    with serving() as ours, serving(BARE) as bare, browser() as chromium:
        pages = opened(chromium, ours), opened(chromium, bare)
        # In turns, so that a busy moment of the machine slows both.
        times = [[milliseconds(page, move) for page in pages] for move in range(23)][2:]
    page, baseline = map(statistics.median, zip(*times, strict=True))
    print(
        f"Release to repaint: {page:.0f} ms, {page / baseline:.2f} times a bare page's "
        f"{baseline:.0f} ms (target: 1.5 times)"
    )


if __name__ == "__main__":
    main()
