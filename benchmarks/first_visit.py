"""A first visit to `/`: the time to its first curve, its bytes, and many visits at once.

The baseline is `bare_page.py`, which has the same chart and nothing else. Each version has its own,
and a faster way to load the chart helps that page too. So `/` is compared with both.
"""

import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from serving import DEFAULTS, browser, opened, options, spread, versions

CLASS = 100
LOADED = """['navigation', 'resource'].flatMap(type => performance.getEntriesByType(type))
  .map(({name, transferSize}) => [name, transferSize])"""


def first_curve(chromium, address):
    """Return the seconds until a browser with an empty cache has drawn a curve."""
    started = time.perf_counter()
    page = opened(chromium, f"{address}/?{DEFAULTS}")
    seconds = time.perf_counter() - started
    page.close()
    return seconds


def first_curves(chromium, pages, bare_pages, runs):
    """Print the time to the first curve of each page. Both tables have addresses by version."""
    times = {address: [] for address in (*pages.values(), *bare_pages.values())}
    for address in times:  # The first visit fills the server's caches.
        first_curve(chromium, address)
    for _ in range(runs):  # The pages take turns, so that a busy moment slows them all.
        for address, seconds in times.items():
            seconds.append(first_curve(chromium, address))
    for name, address in pages.items():
        print(f"{name}\n  First curve: {spread(times[address])} (target: 1.0 times a bare page)")
        print(f"  Its bare page: {spread(times[bare_pages[name]])}")
        for baseline, bare in bare_pages.items():
            ratios = [ours / other for ours, other in zip(times[address], times[bare], strict=True)]
            print(f"  Against the bare page of {baseline.lower()}: {spread(ratios, 'times')}")


def download(urls):
    """Fetch these files one after another, compressed."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for url in urls:
        with direct.open(urllib.request.Request(url, headers={"Accept-Encoding": "gzip"})) as file:
            file.read()


def downloads(chromium, address):
    """Print the size of a first visit, and the time in which a class downloads it."""
    page = opened(chromium, address)
    page.wait_for_timeout(4000)
    loaded = dict(page.evaluate(LOADED))
    page.close()
    print(f"  {len(loaded)} requests, {sum(loaded.values()) / 1e6:.1f} MB (target: 3 MB)")
    started = time.perf_counter()
    with ThreadPoolExecutor(CLASS) as pool:
        list(pool.map(download, [loaded] * CLASS))
    print(f"  {CLASS} such downloads at once: {time.perf_counter() - started:.1f} s (target: 10 s)")


def main():
    """Serve `/` and the bare page of both versions, and measure them."""
    chosen = options(runs=7)
    with versions() as both, browser() as chromium, ExitStack() as servers:
        pages, bare_pages = (
            {version.name: servers.enter_context(version.serving(script))[0] for version in both}
            for script in ("app.py", "benchmarks/bare_page.py")
        )
        first_curves(chromium, pages, bare_pages, chosen.runs)
        if not chosen.headline:
            for name, address in pages.items():
                print(name)
                downloads(chromium, address)


if __name__ == "__main__":
    main()
