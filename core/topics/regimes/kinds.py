"""What a reader must know about which bounds compete."""

import numpy as np

from ...analysis.evaluation import evaluate
from ...analysis.maps import competing
from ...scenario import Scenario, bounds_of, posed_problem
from ...support.arrays import Floats

NO_BOUND = (
    "None of the chosen bounds gives this kind of guarantee. Choose others, or the other kind."
)


def mixed_kinds(scenario: Scenario, _: object) -> list[str]:
    """Return a warning if bounds with different kinds of guarantee compete."""
    bounds, ids = bounds_of(scenario), competing(scenario).bounds
    mixed = (
        "These bounds promise different things. One that holds on average may be exceeded by a "
        "single training set, so a lower value is not simply better."
    )
    return [mixed] * (len({bounds[id].guarantee for id in ids}) > 1)


def low_claims(scenario: Scenario, places: str, /, **points: Floats) -> list[str]:
    """A false claim wins most where it is most wrong. `places` is a plural for the `points`."""
    scenario, bounds = competing(scenario), bounds_of(scenario)
    if not (claimed := [id for id in scenario.bounds if bounds[id].is_claimed]):
        return []
    results = evaluate(scenario.replace(bounds=claimed), **points)
    assert results.truth
    least = results.truth.total - posed_problem(scenario).rounding
    return [
        f"{bounds[id].label} is below the true loss at {below:,} of the {len(least):,} {places}."
        for id in claimed
        if (below := int(np.sum(results.bounds[id].total < least)))
    ]
