"""From a scenario to numbers.

The slow, cached computations that a figure will need, listed before any of them is run.

Pages use these lists to estimate the time, to ask first, and to show progress. The slow quantities
are a problem's terms, such as a mutual information, and sometimes its KL values. The parameter
`drag` names the slider of an exported HTML file, whose values are chosen here by what they cost.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bounds.bound import Bound
from ..bounds.parameters import INPUTS, KL_VALUES
from ..bounds.quantities import Inputs, Parts, Term
from ..problems.problem import Points
from ..problems.yardsticks import YARDSTICKS, Yardstick
from ..scenario import Scenario, bounds_of, posed_problem, problem_of
from ..scenario.setting import as_viewed
from ..support.arrays import Floats, Integers
from ..support.memo import memo
from ..support.parameters import Number
from ..support.workload import Computation


@dataclass(frozen=True)
class Results:
    """One entry per point. `truth` is None without a problem."""

    values: dict[str, Floats]  # of the parameters, the computed ones too
    inputs: Inputs
    truth: Parts | None
    bounds: Mapping[str, Parts]
    yardsticks: Mapping[Yardstick, Floats] = field(default_factory=dict)
    errors: Mapping[str, Floats] = field(default_factory=dict)  # of the inputs that are estimates


def evaluate(scenario: Scenario, **varied: ArrayLike) -> Results:
    """The scenario's bounds at its own point, or wherever `varied` parameters take it."""
    values, truth, terms = _columns(scenario, varied), None, {}
    yardsticks, shifts = {}, []
    if problem := problem_of(scenario):
        points = _own_values(scenario) | values
        truth = problem.truth(points)
        values["train_loss"] = truth.train_loss
        for id in scenario.yardsticks:
            yardsticks[YARDSTICKS[id]] = YARDSTICKS[id].loss(problem, points, truth.total)
        distinct, places = _distinct(points, ("n", "m", *problem.sliders))
        by_hand = values.keys() & KL_VALUES
        shifts = [
            {name: x[places] for name, x in shift.items() if name not in by_hand}
            for shift in problem.input_errors(distinct)
        ]
        if not values.keys() >= set(KL_VALUES):
            kls = (kl[places] for kl in problem.kl_values(distinct))
            values = dict(zip(KL_VALUES, kls, strict=True)) | values
        terms = {term: problem.term(term, distinct).rows(places) for term in terms_of(scenario)}
    inputs = Inputs(**{name: values[name] for name in INPUTS}, terms=terms)
    bounds = {id: _with_error(bounds_of(scenario)[id], inputs, shifts) for id in scenario.bounds}
    errors = {name: np.hypot.reduce([x[name] for x in shifts]) for name in next(iter(shifts), ())}
    return Results(values, inputs, truth, bounds, yardsticks, errors)


def _with_error(bound: Bound, inputs: Inputs, shifts: Sequence[Mapping[str, Floats]]) -> Parts:
    """Its parts, with the standard error that estimated inputs give it, by the delta method."""

    def at(shift: Mapping[str, Floats], sign: int) -> Floats:
        moved: dict[str, Any] = {
            name: np.clip(getattr(inputs, name) + sign * x, kind.low, kind.high)
            for name, x in shift.items()
            if isinstance(kind := INPUTS[name], Number)
        }
        return bound.at(replace(inputs, **moved)).total

    if not shifts:
        return bound.at(inputs)
    with np.errstate(invalid="ignore"):  # an infinite bound has no error
        error = np.hypot.reduce([(at(shift, 1) - at(shift, -1)) / 2 for shift in shifts])
    return replace(bound.at(inputs), standard_error=error)


def points_of(scenario: Scenario, **varied: ArrayLike) -> Points:
    """What its problem is asked about, for `evaluate` with the same arguments."""
    return _own_values(scenario) | _columns(scenario, varied)


def has_special_values(scenario: Scenario, name: str) -> bool:
    """Return whether the scenario has this slider, and its results jump at single values of it."""
    return name in scenario.sliders and bool(scenario.number(name).why_special)


def general_values(scenario: Scenario, name: str, **varied: ArrayLike) -> Floats:
    """Return a parameter's value at each point of `evaluate`, moved off its special values.

    The parameter must be a slider of the scenario's problem, or one of the `varied`.
    """
    with_terms = has_slow_terms(scenario, scenario.bounds)
    return scenario.number(name).general_values(_columns(scenario, varied), with_terms)


def terms_of(scenario: Scenario) -> list[Term]:
    """The terms that its bounds require, and that its problem supports."""
    required = dict.fromkeys(
        term for id in scenario.bounds for term in bounds_of(scenario)[id].requires
    )
    return [term for term in required if term in posed_problem(scenario).supports]


def has_slow_terms(scenario: Scenario, ids: Iterable[str]) -> bool:
    """Whether any of these bounds requires a term that its problem has, but not in closed form."""
    problem = problem_of(scenario)
    slow = set(problem.supports) - set(problem.closed_forms) if problem else set()
    return any(term in slow for id in ids for term in bounds_of(scenario)[id].requires)


def current_value(scenario: Scenario, name: str) -> float:
    """A parameter's value, computed if the scenario leaves it to its problem."""
    given = scenario.get(name)
    return _computed_values(scenario)[name] if given is None else float(given)


@memo(size=256)
def yardstick_at(scenario: Scenario, yardstick: Yardstick) -> float:
    """Its loss at the scenario's own point."""
    problem, point = posed_problem(scenario), points_of(scenario)
    return float(yardstick.loss(problem, point, problem.truth(point).total)[0])


@memo(size=256)
def _computed_values(scenario: Scenario) -> Mapping[str, float]:
    values = evaluate(scenario.replace(bounds=())).values
    return {name: float(column[0]) for name, column in values.items()}


def sweep_values(scenario: Scenario, with_current: bool) -> Floats:
    """A figure's sweep includes the current point, and its usual range stretches to reach it."""
    sweep = scenario.x_sweep
    parameter = scenario.number(sweep.name)
    current = [current_value(scenario, sweep.name)] if with_current else []
    if sweep.values:
        values = np.array(list(dict.fromkeys(map(parameter.parse, sweep.values))), dtype=float)
    elif sweep.span:
        low, high = map(parameter.parse, sweep.span)
        values = parameter.spaced(low, high, scenario.points)
        if with_current and parameter.why_special:  # any range should mark its special values
            values = parameter.with_landmarks(values)
    else:
        assert parameter.sweep_range
        ends = [min(end, scenario.highest(sweep.name)) for end in parameter.sweep_range] + current
        values = parameter.spaced(min(ends), max(ends), scenario.points)
        if with_current:
            values = _with_landmarks(scenario, values)
    return np.union1d(values, current) if with_current else values


def _with_landmarks(scenario: Scenario, values: Floats) -> Floats:
    """Also crowds a constant's points towards 1, since its best value can be very close to it."""
    name = scenario.x_sweep.name
    for bound in bounds_of(scenario).values():
        if bound.tuning and name in bound.tuning.best and len(values) >= 10:
            tuned = evaluate(scenario.replace(bounds=[bound.id])).bounds[bound.id]
            best = tuned.intermediates[bound.tuning.best[name]][0]
            nearest = float(np.clip((best - 1) / 8, 1e-12, values[0] - 1))
            steep = 1 + np.geomspace(nearest, 1, len(values) // 2)
            return np.union1d(steep, np.linspace(2, values[-1], len(values) - len(steep) + 1))
    return scenario.number(name).with_landmarks(values)


def _own_values(scenario: Scenario) -> dict[str, Any]:
    return {kind.name: scenario[kind.name] for kind in posed_problem(scenario).parameters}


def _distinct(points: Points, names: Sequence[str]) -> tuple[Points, Integers]:
    """The points that differ in these names, and each point's place among them. A drag of δ
    repeats every point, and the problem need answer for it only once."""
    found: dict[tuple[float, ...], int] = {}
    rows = zip(*(points[name].tolist() for name in names), strict=True)
    places = np.array([found.setdefault(row, len(found)) for row in rows])
    return {**points, **dict(zip(names, np.array(list(found)).T, strict=True))}, places


def _columns(scenario: Scenario, varied: Mapping[str, ArrayLike]) -> dict[str, Floats]:
    problem = problem_of(scenario)
    given = {name: scenario.get(name, kind.default) for name, kind in INPUTS.items()}
    given |= {name: scenario[name] for name in (problem.sliders if problem else ())} | dict(varied)
    known = {name: np.array(x, dtype=float, ndmin=1) for name, x in given.items() if x is not None}
    return dict(zip(known, np.broadcast_arrays(*known.values()), strict=True))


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
