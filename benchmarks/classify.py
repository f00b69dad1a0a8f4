"""`metabounds classify` over five seeds: the default run, and one with five times the tasks.

The defaults were tuned on other seeds, and without the images of these runs' new tasks.
"""

import csv
import io
import os
import statistics
import subprocess
import sys
import time

SEEDS = range(5)
MORE_TASKS = ("--methods", "catoni", "--n", "100", "--batch", "16")


def classify(seed, *flags):
    """Each method's row, and the command's wall and CPU seconds from its start to its exit."""
    command = [sys.executable, "-m", "metabounds.core.cli", "classify", "--seed", str(seed), *flags]
    started, used = time.perf_counter(), sum(os.times()[2:4])
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = {row["method"]: row for row in csv.DictReader(io.StringIO(output))}
    return rows, time.perf_counter() - started, sum(os.times()[2:4]) - used


def column(runs, method, name):
    return [float(rows[method][name]) for rows, _, _ in runs]


def summary(values):
    return f"{statistics.mean(values):.3f} (seeds from {min(values):.3f} to {max(values):.3f})"


def report(runs, method, bound_target=""):
    print(f"  {method} test bound: {summary(column(runs, method, 'test_bound'))}{bound_target}")
    print(f"  {method} test error: {summary(column(runs, method, 'test_error'))}")


def slowest(runs):
    return f"{max(run[1] for run in runs):.1f} s, with {max(run[2] for run in runs):.1f} s of CPU"


def main():
    runs = [classify(seed) for seed in SEEDS]
    print(f"Default run, slowest seed: {slowest(runs)} (target: 30 s)")
    report(runs, "catoni", " (target: at most 0.45)")
    report(runs, "scratch")
    bounds = zip(*(column(runs, id, "test_bound") for id in ("catoni", "scratch")), strict=True)
    ratios = [learned / scratch for learned, scratch in bounds]
    print(f"  catoni's test bound over scratch's: {summary(ratios)} (target: under 0.5)")
    runs = [classify(seed, *MORE_TASKS) for seed in SEEDS]
    print(f"With {' '.join(MORE_TASKS)}, slowest seed: {slowest(runs)}")
    report(runs, "catoni")


if __name__ == "__main__":
    main()
