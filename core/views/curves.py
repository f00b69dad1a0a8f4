"""The main figure: the bounds, and the truth if there is one, along a swept parameter."""

import numpy as np

from ..arrays import Floats
from ..bounds.catalogue import BOUNDS
from ..bounds.quantities import Parts
from ..evaluation import Results, current_value, evaluate, sweep_values
from ..figures.axes import roomy_range, tight_range
from ..figures.description import Axis, LegendEntry, Line, LineChart, Region, Rule
from ..figures.style import TRAINING, TRUTH
from ..scenario import Scenario
from ..wording import exact, listed, number
from .promises import Promise, marked_label, promise


def curves(scenario: Scenario) -> LineChart:
    name = scenario.x_sweep.name
    parameter = scenario.number(name)
    x = sweep_values(scenario, with_current=True)
    results = evaluate(scenario, **{name: x})
    lines = _lines(scenario, results, x)
    gaps = scenario.show == "gap"
    x_axis = _axis(parameter.caption, x, scenario.xscale, parameter.log, scenario.xrange, False)
    y_axis = _axis(
        "Gap: loss minus training loss" if gaps else "Loss on a new task",
        np.concatenate([np.empty(0), *(line.y for line in lines)]),
        scenario.yscale,
        True,
        scenario.yrange,
        True,
    )
    current = current_value(scenario, name)
    written = number(current) if scenario[name] is None else exact(current)
    return LineChart(
        title=scenario.title,
        summary=f"{listed([line.label for line in lines])}, against {parameter.caption}",
        x=x_axis,
        y=y_axis,
        lines=lines,
        legend=_legend(scenario),
        region=_vacuous(x_axis, x, results.inputs.train_loss, gaps),
        rule=Rule(f"{parameter.symbol} = {written}", current),
    )


def _lines(scenario: Scenario, results: Results, x: Floats) -> tuple[Line, ...]:
    gaps = scenario.show == "gap"

    def height(parts: Parts) -> Floats:
        return parts.gap if gaps else parts.total

    lines = []
    if results.truth:
        y = height(results.truth)
        label = f"True {scenario.show}" + ("" if y.any() else " = 0")
        lines.append(Line(f"true_{scenario.show}", label, x, y, TRUTH))
    elif not gaps:
        y = results.inputs.train_loss
        lines.append(
            Line("train_loss", "Training loss" + ("" if y.any() else " = 0"), x, y, TRAINING)
        )
    for id, parts in results.bounds.items():
        label = marked_label(BOUNDS[id], scenario, along_sweep=True)
        y = height(parts)
        lines.append(Line(id, label + (" = 0" if np.all(y == 0) else ""), x, y, BOUNDS[id].style))
    return tuple(lines)


def _axis(
    label: str,
    values: Floats,
    scale: str,
    usually_log: bool,
    zoom: tuple[float, float] | None,
    roomy: bool,
) -> Axis:
    log = usually_log if scale == "auto" else scale == "log"
    whole = (roomy_range if roomy else tight_range)(values, log)
    if zoom and log and zoom[0] <= 0:  # a log axis has no such start, so keep only the end
        zoom = (min(whole[0], zoom[1] / 10), zoom[1]) if zoom[1] > 0 else None
    return Axis(label, zoom or whole, log)


def _vacuous(axis: Axis, x: Floats, train_loss: Floats, gaps: bool) -> Region:
    if gaps:
        return Region("vacuous", x, 1 - train_loss)
    return Region("vacuous (1 or more)", np.array(axis.range), np.ones(2))


def _legend(scenario: Scenario) -> tuple[LegendEntry, ...]:
    bounds = [BOUNDS[id] for id in scenario.options("bounds")]
    return tuple(
        LegendEntry(bound.id, bound.label, bound.style, kind.value, bound.id in scenario.bounds)
        for kind in Promise
        for bound in bounds
        if promise(bound, scenario, along_sweep=True) is kind
    )
