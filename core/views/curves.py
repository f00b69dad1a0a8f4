"""The main figure: the bounds, and the truth if there is one, along a swept parameter."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..bounds.catalogue import BOUNDS
from ..bounds.quantities import Parts
from ..dragging import drag_values, extreme_values
from ..evaluation import Results, current_value, evaluate, sweep_values
from ..figures.axes import roomy_range, tight_range
from ..figures.description import Axis, LegendEntry, Line, LineChart, Region, Rule, Slider
from ..figures.style import TRAINING, TRUTH
from ..scenario import Scenario
from ..wording import exact, listed, number
from .promises import CHI_VALUES, KL_VALUES, Promise, marked_label, promise
from .setting import ghost_note

_FEW_POINTS = 9
_FAR_INTO_VACUOUS = 25  # a drag may take a curve out of the plot from here on
_GHOST_OPACITIES = (0.42, 0.27, 0.15)


def curves(scenario: Scenario) -> LineChart:
    name = scenario.x_sweep.name
    parameter = scenario.number(name)
    x = sweep_values(scenario, with_current=True)
    results = evaluate(scenario, **{name: x})
    lines, ghosts = _lines(scenario, results, x), _ghosts(scenario, x)
    reached = [
        np.minimum(line.y, _FAR_INTO_VACUOUS)
        for value in extreme_values(scenario)
        for line in _dragged(scenario, x, value)[0]
    ]
    # A current point far outside a typed sweep would hang from it by a line that looks like data.
    typed = scenario.x_sweep.span or scenario.x_sweep.values
    framed = np.array(typed) if len(set(typed)) > 1 else x
    x_axis = _axis(
        parameter.caption, framed, scenario.xscale, parameter.log, scenario.xrange, False
    )
    y_axis = _axis(
        "Gap: loss minus training loss" if scenario.show == "gap" else "Loss on a new task",
        np.concatenate([np.empty(0), *(line.y for line in (*lines, *ghosts)), *reached]),
        scenario.yscale,
        True,
        scenario.yrange,
        True,
    )
    current = current_value(scenario, name)
    written = number(current) if scenario[name] is None else exact(current)
    chart = LineChart(
        title=scenario.title,
        note=ghost_note(scenario),
        summary=f"{listed([line.label for line in lines])}, against {parameter.caption}",
        x=replace(x_axis, name=name),
        y=replace(y_axis, name=scenario.show),
        lines=lines,
        ghosts=ghosts,
        dotted=len(x) <= _FEW_POINTS or bool(scenario.x_sweep.values),
        legend=_legend(scenario),
        region=_vacuous(scenario, x_axis, x, results),
        rule=Rule(f"{parameter.symbol} = {written}", current),
    )
    return chart if scenario.drag == "none" else replace(chart, slider=_slider(scenario, chart, x))


def _ghosts(scenario: Scenario, x: Floats) -> tuple[Line, ...]:
    """A ghost is a setting, so it follows the view's axes and choice of bounds."""
    lines = []
    for place, (ghost, opacity) in enumerate(
        zip(scenario.ghosts, _GHOST_OPACITIES, strict=False), 1
    ):
        viewed = ghost.replace(bounds=scenario.bounds, show=scenario.show, sweep=scenario.sweep)
        lines += [
            replace(
                line,
                id=f"ghost{place}_{line.id}",
                label=f"{line.label}, pin {place}",
                opacity=opacity,
            )
            for line in _lines(viewed, evaluate(viewed, **{scenario.x_sweep.name: x}), x)
        ]
    return tuple(lines)


def _dragged(scenario: Scenario, x: Floats, value: float) -> tuple[tuple[Line, ...], Results]:
    results = evaluate(scenario, **({scenario.drag: value} | {scenario.x_sweep.name: x}))
    if scenario.drag in (*KL_VALUES, *CHI_VALUES):  # these change what the labels promise
        scenario = scenario.replace(**{scenario.drag: value})
    return _lines(scenario, results, x), results


def _slider(scenario: Scenario, chart: LineChart, x: Floats) -> Slider:
    parameter, values = scenario.number(scenario.drag), drag_values(scenario).tolist()
    along_x = scenario.drag == scenario.x_sweep.name

    def frames() -> Iterator[LineChart]:
        for value in values:
            lines, results = _dragged(scenario, x, value)
            rule = (
                Rule(f"{parameter.symbol} = {number(value, 6)}", value) if along_x else chart.rule
            )
            yield replace(
                chart, lines=lines, rule=rule, region=_vacuous(scenario, chart.x, x, results)
            )

    current = current_value(scenario, scenario.drag)
    return Slider(parameter.name, parameter.symbol, current, tuple(values), frames)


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


def _vacuous(scenario: Scenario, axis: Axis, x: Floats, results: Results) -> Region:
    if scenario.show == "gap":
        return Region("vacuous", x, 1 - results.inputs.train_loss)
    return Region("vacuous (1 or more)", np.array(axis.range), np.ones(2))


def _legend(scenario: Scenario) -> tuple[LegendEntry, ...]:
    bounds = [BOUNDS[id] for id in scenario.options("bounds")]
    return tuple(
        LegendEntry(bound.id, bound.label, bound.style, kind.value, bound.id in scenario.bounds)
        for kind in Promise
        for bound in bounds
        if promise(bound, scenario, along_sweep=True) is kind
    )
