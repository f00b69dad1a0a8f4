"""The main figure: the bounds, and the true loss if it is known, along one swept parameter.

It is drawn from a scenario, the checked values of a page's parameters. A pin is an earlier setting
whose curves stay as faint lines. A gap is a loss minus the training loss. A bound is vacuous where
it allows a loss of 1 or more, and that region is shaded. `measures.py` computes the lines, and this
module adds the axes, the pins and the notes. `core/live/` moves the same curves while a slider is
dragged.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...analysis.evaluation import Results, current_value, sweep_values
from ...bounds.parameters import CHI_VALUES, KL_VALUES
from ...figures.axes import fitted_axis, lowest_in_sight
from ...figures.description import (
    Axis,
    Line,
    LineChart,
    Rule,
    Shading,
)
from ...scenario import Scenario, problem_of
from ...scenario.setting import as_viewed, swept_name
from ...support.arrays import Floats
from ...support.wording import exact, listed, number
from ..text.setting import differences, pins_note
from .guarantees import legend_of
from .measures import lines_along, measure_of, rings_note

# A sweep with at most this many points marks each one with a dot.
_FEW_POINTS = 9
_PIN_OPACITIES = (0.42, 0.27, 0.15)


def curves(scenario: Scenario) -> LineChart:
    """Return the chart of the scenario's curves and pins, with a line at its current value."""
    name = scenario.x_sweep.name
    parameter = scenario.number(name)
    x = sweep_values(scenario, with_current=True)
    lines, results = lines_along(scenario, measure_of(scenario), name, x, {})
    pinned = _pinned_lines(scenario, x)
    # A current point far outside a typed sweep would hang from it by a line that looks like data.
    typed_values = scenario.x_sweep.span or scenario.x_sweep.values
    x_in_view = np.array(typed_values) if len(set(typed_values)) > 1 else x
    x_axis = fitted_axis(
        parameter.caption, x_in_view, scenario.xscale, parameter.log, scenario.xrange, False
    )
    shading = vacuous_region(scenario, x_axis, x, results)
    current = current_value(scenario, name)
    current_text = number(current) if scenario[name] is None else exact(current)
    notes = rings_note(scenario, [*lines, *pinned]), about_pins(scenario, shading is not None)
    return LineChart(
        note=" ".join(filter(None, notes)),
        summary=f"{listed([line.label for line in lines])}, against {parameter.caption}",
        x=replace(x_axis, name=name),
        y=y_axis_for(scenario, lines, pinned),
        lines=lines,
        faint=pinned,
        dotted=len(x) <= _FEW_POINTS or bool(scenario.x_sweep.values),
        legend=legend_of(scenario) if measure_of(scenario).has_legend else (),
        shading=shading,
        rule=Rule(f"{parameter.symbol} = {current_text}", current),
    )


def y_axis_for(scenario: Scenario, lines: tuple[Line, ...], others: Sequence[Line]) -> Axis:
    """Return the y axis that holds the scenario's `lines` and the `others`, unless it is zoomed.

    The axis does not follow a curve far into the vacuous region, or down an exponential fall.
    """
    every_y = (y for line in (*lines, *others) for y in (line.y, line.swept[1]))
    heights = np.concatenate([np.empty(0), *every_y])
    if _can_be_vacuous(scenario):
        heights = np.minimum(heights, _highest_in_sight(scenario, lines))
    current = current_value(scenario, scenario.x_sweep.name)
    heights = np.maximum(heights, lowest_in_sight(heights, lines, current))
    measure = measure_of(scenario)
    axis = fitted_axis(measure.label, heights, scenario.yscale, True, scenario.yrange, True)
    return replace(axis, name=measure.name)


def vacuous_region(scenario: Scenario, axis: Axis, x: Floats, results: Results) -> Shading | None:
    """Return the region above a loss of 1, or above a gap of 1 minus the training loss."""
    if not _can_be_vacuous(scenario):
        return None
    if scenario.show == "gap":
        return Shading("vacuous", x, 1 - results.inputs.train_loss)
    return Shading("vacuous (1 or more)", np.array(axis.range), np.ones(2))


def about_pins(scenario: Scenario, is_shaded: bool, moving: str = "") -> str:
    """Return the sentences that say how the pins differ from the scenario, if it has any.

    `moving` names a parameter that a slider is about to change, which counts as a difference.
    """
    # A gap is vacuous above 1 minus the training loss. So the shading fits a pin only if the pin
    # differs in parameters that do not change that loss.
    problem = problem_of(scenario)
    keep_train_loss = {
        "delta",
        "c1",
        "c2",
        *KL_VALUES,
        *CHI_VALUES,
        *(problem.priors if problem else ()),
    }
    losses_differ = any(
        set(differences(pin, scenario, moving)) - keep_train_loss for pin in scenario.pins
    )
    if is_shaded and scenario.get("show") == "gap" and losses_differ:
        return f"{pins_note(scenario, moving)} The shading does not apply to them."
    return pins_note(scenario, moving)


def _can_be_vacuous(scenario: Scenario) -> bool:
    """Return whether the curves are whole losses or gaps. One level alone is never vacuous."""
    return "show" in scenario.parameters


def _highest_in_sight(scenario: Scenario, lines: tuple[Line, ...]) -> float:
    """Return the greatest height that the y axis must hold.

    Curves leave the plot soon after they turn vacuous, unless no bound would be left in it.
    """
    bounds = np.concatenate([[], *(line.y for line in lines if line.id in scenario.bounds)])
    lowest = float(np.min(bounds, where=np.isfinite(bounds), initial=np.inf))
    top = 1.4 if scenario.yscale == "linear" else 1.8  # The axis rounds these up to 1.5 and 2.
    return top if lowest < top else 2 * lowest


def _pinned_lines(scenario: Scenario, x: Floats) -> tuple[Line, ...]:
    """Return the pins' faint lines, along the scenario's own x axis and for its own bounds."""
    lines = []
    for place, pin in enumerate(scenario.pins, 1):
        swept = swept_name(pin, scenario)
        viewed = as_viewed(pin, scenario, sweep=swept if swept in pin.sliders else None)
        for line in lines_along(viewed, measure_of(scenario), swept, x, {})[0]:
            # The id heads a column of the exported CSV, and so keeps its released form.
            id, label = f"ghost{place}_{line.id}", f"{line.label}, pin {place}"
            opacity = _PIN_OPACITIES[place - 1]
            lines.append(replace(line, id=id, label=label, opacity=opacity, band=None))
    return tuple(lines)
