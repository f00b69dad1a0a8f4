"""Curves along a parameter that has special values, at each of which a result jumps.

A line through such a value would draw a single point as a valley. So the line passes just beside
it, and the value itself becomes a ring. Both are computed exactly, each at its own x. A parameter
declares its special values in `Number.general_values`. The main figure, the frames of a drag and
the static site all take their lines from `lines_along`, so they agree.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...analysis.evaluation import Results, evaluate, general_values, has_special_values
from ...figures.description import Line
from ...scenario import Scenario
from ...support.arrays import Floats
from .measures import Measure

# A smaller jump than this share of the value is thinner than the line, and gets no ring.
_LEAST_JUMP = 1e-3
# A smooth line also changes a little over the step aside, which matters where it is close to 0.
# So a jump must exceed this share of the line's greatest value too.
_SMOOTH_CHANGE = 5e-5


def lines_along(
    scenario: Scenario, measure: Measure, name: str, x: Floats, varied: Mapping[str, ArrayLike]
) -> tuple[tuple[Line, ...], Results]:
    """Return the lines along the parameter `name`, and the results at the values `x` themselves.

    `varied` has other parameters' values. An array among them holds several sweeps, one after
    another, each with an entry for every x. Each line then holds those sweeps in the same order.
    """
    sweeps = max((np.size(values) // x.size for values in varied.values()), default=1)
    asked = np.tile(x, max(sweeps, 1))
    points = {**varied, name: asked}
    results = evaluate(scenario, **points)
    lines = measure.lines(scenario, results, asked)
    if not has_special_values(scenario, name):
        return lines, results
    beside = general_values(scenario, name, **points)
    general = measure.lines(scenario, evaluate(scenario, **points | {name: beside}), beside)
    return with_rings(lines, general, x.size), results


def with_rings(lines: Iterable[Line], general: Iterable[Line], width: int) -> tuple[Line, ...]:
    """Return the lines with a ring wherever one differs from its counterpart in `general`.

    The `general` lines are computed just beside the special values. One sweep has `width` points.
    """
    ringed = []
    for line, beside in zip(lines, general, strict=True):
        sizes = np.where(np.isfinite(beside.y), np.abs(beside.y), 0)
        greatest = np.repeat(sizes.reshape(-1, width).max(axis=1), width)
        with np.errstate(invalid="ignore"):  # an infinite bound does not jump
            change = np.abs(line.y - beside.y)
        jumps = change > np.maximum(_LEAST_JUMP * sizes, _SMOOTH_CHANGE * greatest)
        x, y = np.where(jumps, beside.x, line.x), np.where(jumps, beside.y, line.y)
        ringed.append(replace(line, x=x, y=y, rings=(line.x, np.where(jumps, line.y, np.nan))))
    return tuple(ringed)


def heights_by_id(lines: Iterable[Line]) -> dict[str, Floats]:
    """Return the y of each line and of its rings, by the id under which they are drawn."""
    heights: dict[str, Floats] = {}
    for line in lines:
        heights |= {line.id: line.y} | ({line.rings_id: line.rings[1]} if line.rings else {})
    return heights


def rings_note(scenario: Scenario, lines: Iterable[Line]) -> str:
    """Return the sentences that say what the rings are, or nothing if these lines have none."""
    if not any(line.has_rings for line in lines):
        return ""
    swept = scenario.number(scenario.x_sweep.name)
    return (
        f"A ring is a bound's value at exactly that {swept.symbol}, where {swept.why_special}. "
        f"Its line shows the value just beside that {swept.symbol}."
    )
