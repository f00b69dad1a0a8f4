"""Sweeps of the seven bounds, cold and warm, and single points at the limits."""

import statistics
import sys
import time

import numpy as np
from metabounds.core import Scenario, table
from metabounds.core.memo import clear_caches


def seconds(scenario, repeats=7, cold=True):
    times = []
    for _ in range(repeats):
        if cold:
            clear_caches()
        started = time.perf_counter()
        table(scenario)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


if __name__ == "__main__":
    sweep = Scenario(sweep="n=1:1000", points=40, m=100)
    for alpha in (0.37, 0.5):
        print(
            f"Cold sweep at α = {alpha}: {seconds(sweep.replace(alpha=alpha)):.2f} s (target: 1 s)"
        )
    print(f"After a move of δ: {1000 * seconds(sweep.replace(delta=0.01), cold=False):.1f} ms")
    largest = Scenario(n=10_000, m=1000, probs=[1] * 100, means=np.linspace(0, 1, 100))
    print(f"One point at the limits, evenly spread tasks: {seconds(largest, 3):.2f} s")
    if "--spiky" in sys.argv:
        spiky = largest.replace(probs=[1, *[1e-6] * 98, 1])
        print(f"The same, with nearly all weight on means 0 and 1: {seconds(spiky, 1):.0f} s")
