"""The cached terms that `evaluate` needs."""

from collections.abc import Iterator

from numpy.typing import ArrayLike

from ..bounds.parameters import KL_VALUES
from ..scenario import Scenario, problem_of
from ..scenario.pins import as_viewed
from ..support.workload import Computation
from .dragging import drag_values, extreme_values, moves_terms
from .evaluation import general_values, has_special_values, points_of, sweep_values, terms_of


def point_needs(scenario: Scenario, **varied: ArrayLike) -> Iterator[Computation]:
    """The slow calls of `evaluate` with the same arguments."""
    if problem := problem_of(scenario):
        computes_kl = any(scenario.get(name) is None for name in KL_VALUES)
        yield from problem.needs(points_of(scenario, **varied), terms_of(scenario), computes_kl)


def curve_needs(scenario: Scenario, name: str, **varied: ArrayLike) -> Iterator[Computation]:
    """Yield the slow calls behind curves along `name`, and beside its special values too."""
    yield from point_needs(scenario, **varied)
    if has_special_values(scenario, name):
        yield from point_needs(
            scenario, **varied | {name: general_values(scenario, name, **varied)}
        )


def sweep_needs(scenario: Scenario, frames: bool = False) -> Iterator[Computation]:
    """Those of its curves and pins, and of all `frames` of `drag` or only its ends."""
    name = scenario.x_sweep.name
    along = {name: sweep_values(scenario, with_current=True)}
    yield from curve_needs(scenario, name, **along)
    for pin in scenario.pins:
        yield from curve_needs(as_viewed(pin, scenario), name, **along)
    if moves_terms(scenario, scenario.drag):
        for value in (drag_values if frames else extreme_values)(scenario):
            yield from curve_needs(scenario, name, **{scenario.drag: value} | along)
