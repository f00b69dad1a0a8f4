"""Finding a rule: cold 40-point sweeps, a slider's frames, and 10,000 draws on /coverage."""

import itertools
import time

from timing import median_seconds

from metabounds.core import BOUNDS, table
from metabounds.core.live.dragging import slider_frames
from metabounds.core.scenario import Scenario
from metabounds.core.topics.lookup import explain

RULES = Scenario(problem="rules")
SWEEPS = ("n=1:10000", "m=1:1000", "families=1:1e6", "rules=1:1e6", "flaw=0:1")
# The sums are longest where about half of the candidates fit, which these flaws bring about.
LIMITS = [
    {"families": 10**6, "rules": 10**6, "n": n, "m": m, "flaw": flaw}
    for n in (1, 100, 10_000)
    for m, flaw in ((1, 0.5), (1000, 0.0007), (1000, 0.01), (1000, 0.014))
]


def report(name, works, target):
    """Of the slowest work. Other programs lengthen the time on the clock, but not the CPU's."""
    slowest = max(works, key=lambda work: median_seconds(work, 1, True, time.process_time))
    clock, cpu = (
        median_seconds(slowest, 7, True, x) for x in (time.perf_counter, time.process_time)
    )
    print(f"{name}: {clock:.3f} s, with {cpu:.3f} s of CPU (target: {target})")


def sweep(**values):
    scenario = RULES.replace(**values)
    return lambda: table(scenario)


def draws(**values):
    scenario = Scenario(page="coverage", problem="rules", draws=10_000, **values)
    return lambda: explain(scenario)


def main():
    report("A sweep of n by default", [sweep(sweep="n=1:1000")], "0.2 s")
    hard = itertools.product(SWEEPS, LIMITS)
    works = [sweep(sweep=along, bounds=list(BOUNDS), **limit) for along, limit in hard]
    report(f"The slowest of {len(works)} sweeps of every bound at the limits", works, "1 s")
    report("10,000 draws by default", [draws()], "1 s")
    works = [draws(**limit) for limit in LIMITS]
    report(f"10,000 draws at the slowest of {len(works)} settings at the limits", works, "1 s")
    sliders = ("m", "families", "rules", "flaw")
    works = [lambda name=name: slider_frames(RULES, {}, name) for name in sliders]
    report("All frames of the slowest slider, by default", works, "none")


if __name__ == "__main__":
    main()
