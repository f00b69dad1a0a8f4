"""Dragging the sliders of `/` with the mouse, in Chromium."""

import time

from serving import DEFAULTS, PLOT, THREE_PINS, browser, opened, options, spread, versions

from metabounds.core import Scenario

QUICK = ("n", "delta", "c1", "c2", "kl_env", "kl_task")
# Each entry has a slider, places along it at which no term is cached yet, and a target in seconds.
COLD = {
    "m ≤ 200": ("m", (0.68, 0.74, 0.58, 0.71, 0.61), 0.2),
    "α at m = 100": ("alpha", (0.23, 0.37, 0.71, 0.43, 0.59), 0.2),
}
# Slow enough that the page may ask first, so these are opened as links.
SLOWEST = {
    "m near 1,000": [f"m={m}" for m in (994, 996, 998)],
    "α at m = 1,000": [f"m=1000&alpha={alpha}" for alpha in (0.23, 0.37, 0.71)],
}
# This notes the time of each of the browser's frames in which a curve or the vertical line has
# moved, of the first such frame with no curve dimmed, and of the first that also has every point.
WATCH = """plot => {
  const paths = () => plot.parentElement.querySelectorAll('.js-line, .mb-labels > path');
  const drawn = () => [...paths()].map(path => path.getAttribute('d')).join();
  let before = drawn();
  const points = () => plot.data.reduce((sum, trace) => sum + trace.x.length, 0);
  const allPoints = points();
  const seen = (window.seen = {repaints: []});
  const pressed = ({timeStamp}) => (seen.pressed = timeStamp);
  addEventListener('pointerdown', pressed, {once: true, capture: true});
  (function look() {
    const now = drawn();
    if (now !== before) seen.repaints.push(performance.now());
    before = now;
    const dimmed = [...plot.querySelectorAll('.trace')].some(t => t.style.opacity === '0.16');
    if (seen.repaints.length && !dimmed) seen.allCurves ??= performance.now();
    if (seen.allCurves && points() >= allPoints) seen.allPoints ??= performance.now();
    if (window.seen === seen) requestAnimationFrame(look);
  })();
}"""


def track(page, name):
    """Return a function from a share of the slider's length to that point on the screen."""
    slider = page.locator(f"[data-slider=compare-{name}]").get_by_role("slider").first
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    return lambda share: (box["x"] + share * box["width"], box["y"] + box["height"] / 2)


def press(page, point):
    """Start watching the plot, and press the mouse's button at this point."""
    page.locator(PLOT).first.evaluate(WATCH)
    page.mouse.move(*point)
    page.mouse.down()


def dragged(page, name):
    """Return the repaints a second during a drag, and the seconds from the press to the first."""
    at = track(page, name)
    press(page, at(0.2))
    started = time.perf_counter()
    for share in (0.7, 0.05, 0.7, 0.2):
        page.mouse.move(*at(share), steps=20)
    seconds, seen = time.perf_counter() - started, page.evaluate("seen")
    page.mouse.up()
    page.wait_for_timeout(1500)
    return len(seen["repaints"]) / seconds, (seen["repaints"][0] - seen["pressed"]) / 1000


def arrived(page, name, share):
    """Return the seconds from a press to the first repaint, to all curves, and to all points."""
    press(page, track(page, name)(share))
    page.wait_for_function("seen.allPoints", polling=100)
    seen = page.evaluate("seen")
    page.mouse.up()
    page.wait_for_timeout(1000)
    moments = seen["repaints"][0], seen["allCurves"], seen["allPoints"]
    return [(moment - seen["pressed"]) / 1000 for moment in moments]


def computed(chromium, address):
    """Return the seconds to the curves, with any click on Compute, less those of a warm visit."""

    def visit():
        page, started = chromium.new_page(), time.perf_counter()
        page.goto(address)
        button = page.get_by_role("button", name="Compute", exact=True)
        curve = page.locator(f"{PLOT} .js-line")
        button.or_(curve).first.wait_for(state="attached")
        if button.count():
            button.click()
            curve.first.wait_for(state="attached")
        seconds = time.perf_counter() - started
        page.close()
        return seconds

    return visit() - visit()


def settled(chromium, address, query):
    """Return a page that has opened this query, and has had time to finish drawing."""
    page = opened(chromium, f"{address}/?{query}")
    page.wait_for_timeout(1500)
    return page


def report(label, times, target):
    """Print the results of several calls of `arrived`."""
    first, curves, points = map(spread, zip(*times, strict=True))
    print(f"  To a cold {label}: all seven curves in {curves} (target: {target} s)")
    print(f"    The first curves in {first}, and every point in {points}", flush=True)


def cold_drags(chromium, address, runs):
    """Print the times of drags to values of m and α that the server has not yet computed."""
    for label, (name, shares, target) in COLD.items():
        page = settled(chromium, address, DEFAULTS)
        report(label, [arrived(page, name, share) for share in shares[:runs]], target)
        page.close()
    times = []
    for run in range(runs):  # Only one stop has m = 1,000, so each run has slightly other tasks.
        means = (mean + (run + 1) / 10_000 for mean in Scenario().means)
        page = settled(chromium, address, f"means={','.join(f'{mean:.4f}' for mean in means)}")
        times.append(arrived(page, "m", 0.998))
        page.close()
    report("m = 1,000", times, 0.4)


def other_drags(chromium, address):
    """Print the repaints of the quick sliders, and the times of links to the slowest values."""
    for label, query in (("no pins", DEFAULTS), ("three pins", THREE_PINS)):
        page = settled(chromium, address, query)
        rates, firsts = zip(*(dragged(page, name) for name in QUICK), strict=True)
        print(f"  Dragging {', '.join(QUICK)} with {label} (target: 30 repaints, and 0.15 s)")
        print(f"    {spread(rates, 'repaints a second')}, the first in {spread(firsts)}")
        page.close()
    for label, queries in SLOWEST.items():
        seconds = [computed(chromium, f"{address}/?{query}") for query in queries]
        print(f"  A link to a cold {label}, beyond a warm one: {spread(seconds)}")


if __name__ == "__main__":
    chosen = options(runs=5)
    with versions() as both, browser() as chromium:
        for version in both:
            print(version.name)
            with version.serving() as (address, _):
                cold_drags(chromium, address, chosen.runs)
                if not chosen.headline:
                    other_drags(chromium, address)
