"""From a scenario to numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .bernoulli.environment import truth
from .bernoulli.information import BernoulliInformation, Point
from .bernoulli.priors import expected_kls
from .bounds.catalogue import BOUNDS
from .bounds.quantities import Inputs, Parts
from .memo import memo
from .scenario import Scenario
from .sweep import spaced

_NUMERIC_INPUTS = [field.name for field in fields(Inputs) if field.name != "information"]


@dataclass(frozen=True)
class Results:
    """One entry per point. `truth` is None without an environment."""

    values: Mapping[str, Floats]  # of the parameters, the computed ones too
    inputs: Inputs
    truth: Parts | None
    bounds: Mapping[str, Parts]


def evaluate(scenario: Scenario, **varied: ArrayLike) -> Results:
    """The scenario's bounds at its own point, or wherever `varied` parameters take it."""
    values = _columns(scenario, varied)
    true_parts, information = None, None
    if environment := scenario.environment:
        points = bernoulli_points(scenario, **varied)
        information = BernoulliInformation(points)
        true_parts = truth(environment, values["n"], values["m"], values["alpha"])
        values["train_loss"] = true_parts.train_loss
        if "kl_env" not in values or "kl_task" not in values:
            kls = np.array(
                [expected_kls(p, scenario.prior, scenario.concentration) for p in points]
            )
            values = {"kl_env": kls[:, 0], "kl_task": kls[:, 1]} | values
    inputs = Inputs(**{name: values[name] for name in _NUMERIC_INPUTS}, information=information)
    bounds = {id: BOUNDS[id].function(inputs) for id in scenario.bounds}
    return Results(values, inputs, true_parts, bounds)


def bernoulli_points(scenario: Scenario, **varied: ArrayLike) -> list[Point]:
    environment, values = scenario.environment, _columns(scenario, varied)
    if environment is None:
        return []
    columns = zip(*(values[name].tolist() for name in ("n", "m", "alpha")), strict=True)
    return [Point(environment, int(n), int(m), alpha) for n, m, alpha in columns]


def current_value(scenario: Scenario, name: str) -> float:
    """A parameter's value, computed if the scenario leaves it to the environment."""
    if scenario[name] is not None:
        return float(scenario[name])
    return _computed_values(scenario)[name]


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
        values = spaced(parameter, low, high, scenario.points)
    else:
        assert parameter.sweep_range
        ends = [min(end, scenario.highest(sweep.name)) for end in parameter.sweep_range] + current
        values = spaced(parameter, min(ends), max(ends), scenario.points)
        if with_current:
            values = _with_landmarks(scenario, values)
    return np.union1d(values, current) if with_current else values


def _with_landmarks(scenario: Scenario, values: Floats) -> Floats:
    """Move some points of a figure's usual sweep to where even steps would miss the story."""
    name = scenario.x_sweep.name
    if name == "alpha" and len(values) >= 30:  # the dips are at simple fractions
        for landmark in (*np.arange(1, 20) / 20, 0.01):
            values[1 + np.argmin(np.abs(values[1:] - landmark))] = landmark
    if name in ("c1", "c2") and len(values) >= 10:  # the minimum can be very close to 1
        tuned = evaluate(scenario.replace(bounds=["catoni_tuned"])).bounds["catoni_tuned"]
        nearest = float(np.clip((tuned.steps[f"best_{name}"][0] - 1) / 8, 1e-12, values[0] - 1))
        steep = 1 + np.geomspace(nearest, 1, len(values) // 2)
        values = np.union1d(steep, np.linspace(2, values[-1], len(values) - len(steep) + 1))
    return values


def _columns(scenario: Scenario, varied: Mapping[str, ArrayLike]) -> dict[str, Floats]:
    given = {name: scenario[name] for name in (*_NUMERIC_INPUTS, "alpha")} | dict(varied)
    known = {name: np.array(x, dtype=float, ndmin=1) for name, x in given.items() if x is not None}
    return dict(zip(known, np.broadcast_arrays(*known.values()), strict=True))
