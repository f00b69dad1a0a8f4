"""The slow, cached computations that a figure will need, listed before any of them is run.

Pages use these lists to estimate the time, to ask first, and to show progress. The slow quantities
are a problem's terms, such as a mutual information, and sometimes its KL values. The parameter
`drag` names the slider of an exported HTML file, whose values are chosen here by what they cost.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ..bounds.parameters import KL_VALUES
from ..scenario import Scenario, problem_of
from ..scenario.pins import as_viewed
from ..support.arrays import Floats
from ..support.workload import Computation
from .evaluation import general_values, has_special_values, points_of, sweep_values, terms_of

_MOST_FRAMES = 110
_SMOOTH_FRAMES = 70  # With this many frames, a drag looks continuous.


def point_needs(scenario: Scenario, **varied: ArrayLike) -> Iterator[Computation]:
    """Yield the slow calls that `evaluate` makes when it gets the same arguments."""
    if problem := problem_of(scenario):
        computes_kl = any(scenario.get(name) is None for name in KL_VALUES)
        yield from problem.needs(points_of(scenario, **varied), terms_of(scenario), computes_kl)


def curve_needs(scenario: Scenario, name: str, **varied: ArrayLike) -> Iterator[Computation]:
    """Yield the slow calls behind curves along `name`, and beside any values where they jump."""
    yield from point_needs(scenario, **varied)
    if has_special_values(scenario, name):
        yield from point_needs(
            scenario, **varied | {name: general_values(scenario, name, **varied)}
        )


def sweep_needs(scenario: Scenario, frames: bool = False) -> Iterator[Computation]:
    """Yield the slow calls behind the scenario's curves and those of its pinned settings.

    With `frames`, also yield those behind every position of the HTML export's slider.
    """
    name = scenario.x_sweep.name
    along = {name: sweep_values(scenario, with_current=True)}
    yield from curve_needs(scenario, name, **along)
    for pin in scenario.pins:
        yield from curve_needs(as_viewed(pin, scenario), name, **along)
    if frames and moves_terms(scenario, scenario.drag):
        for value in drag_values(scenario):
            yield from curve_needs(scenario, name, **{scenario.drag: value} | along)


def moves_terms(scenario: Scenario, name: str) -> bool:
    """Return whether the problem's slow terms depend on this parameter."""
    problem = problem_of(scenario)
    return problem is not None and name in ("n", "m", *problem.sliders)


def drag_values(scenario: Scenario) -> Floats:
    """Return the positions of the HTML export's slider, for a scenario whose `drag` names one."""
    name = scenario.drag
    if name == scenario.x_sweep.name:
        values = sweep_values(scenario, with_current=True)
        values = values[:: math.ceil(len(values) / _MOST_FRAMES)]
    else:
        values = _affordable_stops(scenario, name)
    return np.asarray(values[values <= scenario.highest(name)])


def _affordable_stops(scenario: Scenario, name: str) -> Floats:
    """Return a slider's usual positions, thinned if each is slow, and filled in if it has few."""
    parameter = scenario.number(name)
    values = np.array(parameter.stops, dtype=float)
    if moves_terms(scenario, name) and terms_of(scenario):  # Each frame is a whole new sweep.
        return values[:: math.ceil(len(values) / _SMOOTH_FRAMES)]
    # Rounding the distance from the lower limit keeps values such as C = 1.0015 apart.
    origin = parameter.low if parameter.open else 0
    if len(values) < _SMOOTH_FRAMES:
        thirds = np.linspace(0, len(values) - 1, 3 * len(values) - 2)
        filled = np.interp(thirds, np.arange(len(values)), values - origin)
        values = np.array([float(f"{origin + float(f'{x:.2g}'):.12g}") for x in filled])
    return np.unique(np.round(values) if parameter.whole else values)
