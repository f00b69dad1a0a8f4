"""The main figure: the bounds, and the truth if there is one, along a swept parameter."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from ...analysis.dragging import drag_values, extreme_values
from ...analysis.evaluation import Results, current_value, sweep_values
from ...bounds.parameters import CHI_VALUES, KL_VALUES
from ...figures.axes import fitted_axis
from ...figures.description import Axis, Line, LineChart, Rule, Shading, Slider
from ...scenario import Scenario, problem_of
from ...scenario.pins import as_viewed
from ...support.arrays import Floats
from ...support.wording import exact, listed, number
from .depth import lowest_in_sight
from .legend import legend_of
from .measures import measure_of
from .rings import lines_along, rings_note
from .setting_words import differences, pins_note

_FEW_POINTS = 9
_PIN_OPACITIES = (0.42, 0.27, 0.15)


def curves(scenario: Scenario) -> LineChart:
    """Return the chart of the scenario's curves and pins, with the slider of its HTML export."""
    name = scenario.x_sweep.name
    parameter = scenario.number(name)
    x = sweep_values(scenario, with_current=True)
    lines, results = lines_along(scenario, measure_of(scenario), name, x, {})
    pinned = _pinned_lines(scenario, x)
    dragged = [_dragged(scenario, x, value)[0] for value in extreme_values(scenario)]
    every = [*lines, *pinned, *chain(*dragged)]
    # A current point far outside a typed sweep would hang from it by a line that looks like data.
    typed = scenario.x_sweep.span or scenario.x_sweep.values
    framed = np.array(typed) if len(set(typed)) > 1 else x
    x_axis = fitted_axis(
        parameter.caption, framed, scenario.xscale, parameter.log, scenario.xrange, False
    )
    heights = np.concatenate([np.empty(0), *(y for line in every for y in (line.y, line.swept[1]))])
    shading = _vacuous(scenario, x_axis, x, results)
    if shading:
        heights = np.minimum(heights, _highest_in_sight(scenario, lines))
    current = current_value(scenario, name)
    heights = np.maximum(heights, lowest_in_sight(heights, lines, current))
    label = measure_of(scenario).label
    y_axis = fitted_axis(label, heights, scenario.yscale, True, scenario.yrange, True)
    written = number(current) if scenario[name] is None else exact(current)
    notes = rings_note(scenario, every), pins_note(scenario) + _shading_note(scenario)
    chart = LineChart(
        note=" ".join(filter(None, notes)),
        summary=f"{listed([line.label for line in lines])}, against {parameter.caption}",
        x=replace(x_axis, name=name),
        y=replace(y_axis, name=measure_of(scenario).name),
        lines=lines,
        faint=pinned,
        dotted=len(x) <= _FEW_POINTS or bool(scenario.x_sweep.values),
        legend=legend_of(scenario) if measure_of(scenario).has_legend else (),
        shading=shading,
        rule=Rule(f"{parameter.symbol} = {written}", current),
    )
    return chart if scenario.drag == "none" else replace(chart, slider=_slider(scenario, chart, x))


def _highest_in_sight(scenario: Scenario, lines: tuple[Line, ...]) -> float:
    """Curves leave the plot soon after they turn vacuous, unless no bound would be left in it."""
    bounds = np.concatenate([np.empty(0), *(x.y for x in lines if x.id in scenario.bounds)])
    lowest = float(np.min(bounds, where=np.isfinite(bounds), initial=np.inf))
    top = 1.4 if scenario.yscale == "linear" else 1.8  # the axis rounds these up to 1.5 and 2
    return top if lowest < top else 2 * lowest


def _pinned_lines(scenario: Scenario, x: Floats) -> tuple[Line, ...]:
    """A pin is a setting, so it follows the view's axes and choice of bounds."""
    lines = []
    for place, pin in enumerate(scenario.pins, 1):
        # A pin of another problem may lack the swept parameter, and is then flat.
        sweep = scenario.x_sweep.name if scenario.x_sweep.name in pin.sliders else None
        viewed = as_viewed(pin, scenario, sweep=sweep)
        for line in lines_along(viewed, measure_of(scenario), scenario.x_sweep.name, x, {})[0]:
            # The id heads a column of the exported CSV, and so keeps its released form.
            id, label = f"ghost{place}_{line.id}", f"{line.label}, pin {place}"
            opacity = _PIN_OPACITIES[place - 1]
            lines.append(replace(line, id=id, label=label, opacity=opacity, band=None))
    return tuple(lines)


def _dragged(scenario: Scenario, x: Floats, value: float) -> tuple[tuple[Line, ...], Results]:
    """Return the lines and their results, with the HTML export's slider at this value."""
    name, varied = scenario.x_sweep.name, {scenario.drag: value}
    if scenario.drag in (*KL_VALUES, *CHI_VALUES):  # these change what the labels promise
        scenario = scenario.replace(**varied)
    return lines_along(scenario, measure_of(scenario), name, x, varied)


def _slider(scenario: Scenario, chart: LineChart, x: Floats) -> Slider:
    parameter, values = scenario.number(scenario.drag), drag_values(scenario).tolist()
    along_x = scenario.drag == scenario.x_sweep.name

    def frames() -> Iterator[LineChart]:
        for value in values:
            if along_x:
                yield replace(chart, rule=Rule(f"{parameter.symbol} = {number(value, 6)}", value))
            else:
                lines, results = _dragged(scenario, x, value)
                yield replace(chart, lines=lines, shading=_vacuous(scenario, chart.x, x, results))

    current = current_value(scenario, scenario.drag)
    return Slider(parameter.name, parameter.symbol, current, tuple(values), frames)


def _vacuous(scenario: Scenario, axis: Axis, x: Floats, results: Results) -> Shading | None:
    if "show" not in scenario.parameters:  # a part or a term alone is never vacuous
        return None
    if scenario.show == "gap":
        return Shading("vacuous", x, 1 - results.inputs.train_loss)
    return Shading("vacuous (1 or more)", np.array(axis.range), np.ones(2))


def _shading_note(scenario: Scenario) -> str:
    """A gap turns vacuous at 1 minus its own training loss, which a pin need not share."""
    problem = problem_of(scenario)
    idle = {"delta", "c1", "c2", *KL_VALUES, *CHI_VALUES, *(problem.priors if problem else ())}
    others = any(set(differences(pin, scenario)) - idle for pin in scenario.pins)
    gaps = scenario.get("show") == "gap"
    return " The shading does not apply to them." if gaps and others else ""
