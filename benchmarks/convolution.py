"""One point at n = m = 100, against direct convolution."""

import time

from direct import agreement, gap_bounds
from metabounds.core import Scenario, table
from timing import median_seconds


def compare(scenario):
    ours = median_seconds(lambda: table(scenario), repeats=15, cold=True)
    started = time.perf_counter()
    direct = gap_bounds(scenario)
    theirs = time.perf_counter() - started
    print(
        f"α = {scenario.alpha}: {1000 * ours:.1f} ms cold, and {theirs:.2f} s by direct "
        f"convolution: {theirs / ours:.0f} times faster (target: 100). "
        f"{agreement(table(scenario).iloc[0], direct)}."
    )


def main():
    for alpha in (0.5, 0.37):
        compare(Scenario(n=100, m=100, alpha=alpha))


if __name__ == "__main__":
    main()
