"""The main figure: the bounds, and the truth if there is one, along a swept parameter."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..bounds.catalogue import BOUNDS
from ..dragging import drag_values, extreme_values
from ..evaluation import Results, current_value, evaluate, sweep_values
from ..figures.axes import fitted_axis
from ..figures.description import Axis, LegendEntry, Line, LineChart, Region, Rule, Slider
from ..scenario import Scenario
from ..wording import exact, listed, number
from .measures import measure_of
from .promises import CHI_VALUES, KL_VALUES, Promise, promise
from .setting import differences, ghost_note

_FEW_POINTS = 9
_FAR_INTO_VACUOUS = 25  # a drag may take a curve out of the plot from here on
_GHOST_OPACITIES = (0.42, 0.27, 0.15)


def curves(scenario: Scenario) -> LineChart:
    name = scenario.x_sweep.name
    parameter = scenario.number(name)
    x = sweep_values(scenario, with_current=True)
    results = evaluate(scenario, **{name: x})
    lines, ghosts = measure_of(scenario).lines(scenario, results, x), _ghosts(scenario, x)
    reached = [
        np.minimum(line.y, _FAR_INTO_VACUOUS)
        for value in extreme_values(scenario)
        for line in _dragged(scenario, x, value)[0]
    ]
    # A current point far outside a typed sweep would hang from it by a line that looks like data.
    typed = scenario.x_sweep.span or scenario.x_sweep.values
    framed = np.array(typed) if len(set(typed)) > 1 else x
    x_axis = fitted_axis(
        parameter.caption, framed, scenario.xscale, parameter.log, scenario.xrange, False
    )
    y_axis = fitted_axis(
        measure_of(scenario).label,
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
        note=ghost_note(scenario) + _shading_note(scenario),
        summary=f"{listed([line.label for line in lines])}, against {parameter.caption}",
        x=replace(x_axis, name=name),
        y=replace(y_axis, name=measure_of(scenario).name),
        lines=lines,
        ghosts=ghosts,
        dotted=len(x) <= _FEW_POINTS or bool(scenario.x_sweep.values),
        legend=_legend(scenario) if measure_of(scenario).has_legend else (),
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
        viewed = ghost.replace(bounds=scenario.bounds, sweep=scenario.sweep)
        lines += [
            replace(
                line,
                id=f"ghost{place}_{line.id}",
                label=f"{line.label}, pin {place}",
                opacity=opacity,
            )
            for line in measure_of(scenario).lines(
                viewed, evaluate(viewed, **{scenario.x_sweep.name: x}), x
            )
        ]
    return tuple(lines)


def _dragged(scenario: Scenario, x: Floats, value: float) -> tuple[tuple[Line, ...], Results]:
    results = evaluate(scenario, **({scenario.drag: value} | {scenario.x_sweep.name: x}))
    if scenario.drag in (*KL_VALUES, *CHI_VALUES):  # these change what the labels promise
        scenario = scenario.replace(**{scenario.drag: value})
    return measure_of(scenario).lines(scenario, results, x), results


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


def _vacuous(scenario: Scenario, axis: Axis, x: Floats, results: Results) -> Region | None:
    if "show" not in scenario.parameters:  # a part or a term alone is never vacuous
        return None
    if scenario.show == "gap":
        return Region("vacuous", x, 1 - results.inputs.train_loss)
    return Region("vacuous (1 or more)", np.array(axis.range), np.ones(2))


def _shading_note(scenario: Scenario) -> str:
    """A gap turns vacuous at 1 minus its own training loss, which a ghost need not share."""
    moves_it = {"n", "m", "alpha", "probs", "means", "train_loss"}
    others = any(moves_it & set(differences(ghost, scenario)) for ghost in scenario.ghosts)
    return " The shading does not apply to them." if scenario.show == "gap" and others else ""


def _legend(scenario: Scenario) -> tuple[LegendEntry, ...]:
    bounds = [BOUNDS[id] for id in scenario.options("bounds")]
    return tuple(
        LegendEntry(bound.id, bound.label, bound.style, kind.value, bound.id in scenario.bounds)
        for kind in Promise
        for bound in bounds
        if promise(bound, scenario, along_sweep=True) is kind
    )
