"""Measured log–log slopes of the two levels."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..scenario import Scenario
from ..support.arrays import Floats
from .evaluation import evaluate, general_values, has_special_values
from .tables import Split, true_parts

TRUTH = "true_loss"
TRUE_SPLITS = {split.id_of(TRUTH): split for split in Split}  # by the id of their slopes
GOVERNED_LEVEL = {"n": "environment", "m": "task"}  # the level that each size mainly shrinks


@dataclass(frozen=True)
class Slopes:
    environment: float
    task: float


def window(scenario: Scenario, name: str) -> Floats:
    """Up to seven values over a factor of 10 around the current one, inside the limits."""
    low = min(max(scenario[name] / math.sqrt(10), 1), scenario.number(name).high / 10)
    return np.unique(np.round(np.geomspace(low, 10 * low, 7)))


def slopes(scenario: Scenario, name: str) -> Mapping[str, Slopes]:
    """Return the slopes as `name` varies, for the truth in each split and for each bound."""
    x = window(scenario, name)
    results = evaluate(scenario, **{name: x})
    truths = {split.id_of(TRUTH): parts for split, parts in true_parts(scenario, results).items()}
    every = truths | dict(results.bounds)
    return {
        id: Slopes(slope(x, parts.environment), slope(x, parts.task)) for id, parts in every.items()
    }


def off_special_values(scenario: Scenario) -> dict[str, float]:
    """Return a general value beside each of its sliders that is special where slopes are measured.

    The slopes in n and in m each cover a window of sizes, and one special point in either counts.
    """
    found = {}
    for slider in (name for name in scenario.sliders if has_special_values(scenario, name)):
        for size in GOVERNED_LEVEL:
            beside = general_values(scenario, slider, **{size: window(scenario, size)})
            if (moved := beside[beside != scenario[slider]]).size:
                found[slider] = float(moved[0])
    return found


def slope(x: Floats, y: Floats) -> float:
    """Return the least-squares log–log slope, or NaN if the part is anywhere 0 or negative."""
    usable = y > 0
    if np.any(y <= 0) or usable.sum() < 2:
        return math.nan
    return float(np.polyfit(np.log(x[usable]), np.log(y[usable]), 1)[0])
