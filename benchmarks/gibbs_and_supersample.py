"""Each figure of `/gibbs` and `/supersample` from empty caches, at its default and its slowest.

None of them has a Compute button, so each must stay under the 5 s that would call for one.
"""

import time

from metabounds.core import figure
from metabounds.core.live.payloads import payload_of
from metabounds.core.scenario import Scenario
from metabounds.core.support.memo import clear_caches
from metabounds.core.topics.lookup import TOPICS, view_of

TARGET_SECONDS = 5.0
_LARGEST = {"n": 10_000, "m": 1000, "particles": 200, "width": 0.01}
_SLOWEST = {
    "gibbs": [{**_LARGEST, "gibbs_axis": name} for name in ("n", "m", "c1", "width")],
    "supersample": [{"n": 2, "m": 5}, {"n": 5, "m": 2}, {"n": 3, "m": 3}],
}


def _seconds(scenario):
    clear_caches()
    view, started = view_of(scenario), time.process_time()
    drawn = figure(scenario)
    payload_of(drawn)
    view.takeaway(scenario)
    view.notes(scenario, drawn)
    view.rows(scenario)
    return time.process_time() - started


def main():
    for page, cases in _SLOWEST.items():
        for id in TOPICS[page].figures:
            usual = Scenario(page=page, figure=id)
            slowest = max(_seconds(usual.replace(**case)) for case in cases)
            times = f"{_seconds(usual):.2f} s by default, {slowest:.2f} s at worst"
            print(f"/{page} {id}: {times} (target: {TARGET_SECONDS:g} s)")


if __name__ == "__main__":
    main()
