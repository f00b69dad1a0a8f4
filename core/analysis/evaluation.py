"""From a scenario to numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bounds.bound import Bound
from ..bounds.parameters import INPUTS, KL_VALUES
from ..bounds.quantities import Inputs, Parts
from ..bounds.terms import Term
from ..problems.problem import Points
from ..problems.yardsticks import YARDSTICKS, Yardstick
from ..scenario import Scenario, bounds_of, posed_problem, problem_of
from ..support.arrays import Floats, Integers
from ..support.memo import memo
from ..support.parameters import Number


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
