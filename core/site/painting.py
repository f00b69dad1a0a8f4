"""The curves, and the line that reads them, at all stops of the painted controls at once.

Each is a table: `rows` in row-major order `over` only the controls that change it.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..analysis.evaluation import Results, current_value, sweep_values
from ..analysis.promises import promise
from ..analysis.ranking import ranking_at
from ..bounds.quantities import Parts
from ..figures.axes import drawable
from ..figures.screen.spec import Spec, as_numbers
from ..scenario import Scenario, bounds_of
from ..support.arrays import Floats, Integers
from ..topics.common.answer import ranking_in_words
from ..topics.common.measures import measure_of
from ..topics.common.rings import heights_by_id, lines_along
from .controls import Control

_DIGITS = 8


def painting(
    scenario: Scenario, controls: Sequence[Control], log: bool, read: Scenario | None
) -> Spec:
    """`log` says that the y axis has no place for 0, and `read` has the bounds for the line."""
    swept = scenario.x_sweep.name
    stops = {control.name: list(control.stops) for control in controls}
    marked = stops.pop(swept, [current_value(scenario, swept)])
    x = np.union1d(sweep_values(scenario, with_current=True), marked)
    mesh = np.meshgrid(*stops.values(), x, indexing="ij")
    grid = {name: values.ravel() for name, values in zip([*stops, swept], mesh, strict=True)}
    lines, results = lines_along(scenario, measure_of(scenario), swept, x, grid)
    shape = mesh[0].shape

    def table(values: Floats) -> Spec:
        over, kept = _squeezed(list(stops), values.reshape(shape))
        return {"over": over, "rows": [_rounded(row) for row in kept.reshape(-1, x.size)]}

    curves = {id: table(drawable(y, log)) for id, y in heights_by_id(lines).items()}
    for line in (line for line in lines if line.has_rings):  # it steps aside for them
        curves[line.id]["across"] = table(line.x)
    found: Spec = {"x": x.tolist(), "curves": curves}
    if read:
        results = replace(results, bounds={id: results.bounds[id] for id in read.bounds})
        places = np.arange(mesh[0].size).reshape(shape)[..., np.searchsorted(x, marked)]
        found["readings"] = _readings(read, results, stops | {swept: marked}, places)
    return found


def _squeezed(names: list[str], values: NDArray[Any]) -> tuple[list[str], NDArray[Any]]:
    """Without those of its first axes, which `names` name, along which it is constant."""
    over = []
    for axis, name in enumerate(names):
        first = values.take([0], axis)
        if np.array_equal(values, np.broadcast_to(first, values.shape), equal_nan=True):
            values = first
        else:
            over.append(name)
    return over, values


def _rounded(row: Floats) -> list[float | None]:
    return [y and float(f"{y:.{_DIGITS}g}") for y in as_numbers(row)]


def _readings(
    scenario: Scenario, results: Results, stops: dict[str, list[float]], places: Integers
) -> Spec:
    """`places` has each point's place in the results. A row is a place among the `texts`."""
    # The words depend on a bound's constants only through its value.
    constants = {name for x in bounds_of(scenario).values() if x.tuning for name in x.tuning.best}
    totals = np.array([parts.total for parts in results.bounds.values()])
    named = [name for name in stops if name not in constants]
    texts: dict[str, int] = {}
    rows = np.empty_like(places)
    for choice in product(*(range(len(stops[name])) for name in named)):
        chosen = dict(zip(named, choice, strict=True))
        moved = {name: stops[name][k] for name, k in chosen.items() if len(stops[name]) > 1}
        there, index = scenario.replace(**moved), tuple(chosen.get(x, slice(None)) for x in stops)
        points, known = np.ravel(places[index]), dict[bytes, int]()
        outcomes = _outcomes(there, totals[:, points]) if totals.size else [b""] * points.size
        narrowed = _narrowed(results, points)
        for place, outcome in enumerate(outcomes):
            if outcome not in known:
                text = " ".join(ranking_in_words(there, ranking_at(there, narrowed, place)))
                known[outcome] = texts.setdefault(text, len(texts))
        rows[index] = np.reshape([known[outcome] for outcome in outcomes], np.shape(rows[index]))
    over, rows = _squeezed(list(stops), rows)
    return {"over": over, "rows": rows.ravel().tolist(), "texts": list(texts)}


def _narrowed(results: Results, points: Integers) -> Results:
    """With the truth and the bounds at these points alone, since a ranking sums whole arrays."""

    def at_points(parts: Parts) -> Parts:
        columns = (parts.train_loss, parts.environment, parts.task)
        total = None if parts.exact_total is None else parts.exact_total[points]
        train_loss, environment, task = (column[points] for column in columns)
        return Parts(train_loss, environment, task, exact_total=total, is_split=parts.is_split)

    bounds = {id: at_points(parts) for id, parts in results.bounds.items()}
    return replace(results, bounds=bounds, truth=results.truth and at_points(results.truth))


def _outcomes(scenario: Scenario, totals: Floats) -> list[bytes]:
    """For each point, all that the words can tell of the bounds: the lowest value of each kind,
    who has it, who is vacuous, and their order. Most points share theirs with many others."""
    bounds = map(bounds_of(scenario).__getitem__, scenario.bounds)
    kinds = [promise(bound, scenario) for bound in bounds]
    lowest = np.array([np.fmin.reduce(totals[[k == kind for k in kinds]]) for kind in kinds])
    told = (totals >= 1) | np.isclose(totals, lowest, rtol=1e-9, atol=0)
    order = np.argsort(np.where(told, totals, np.inf), axis=0, kind="stable")
    return [column.tobytes() for column in np.vstack([lowest, told, totals >= 1, order]).T]
