"""The main figure: the bounds, and the true loss if it is known, along one swept parameter.

A pin is an earlier setting whose curves stay as faint lines. A bound is vacuous where it allows a
loss of 1 or more, and that region is shaded. `measures.py` decides what the curves measure, and
`rings.py` computes them. `core/live/` moves the same curves while a slider is dragged.

What tells the curves apart by their promises: a legend on screen, and a key in exports.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...analysis.evaluation import Results, current_value, sweep_values
from ...analysis.promises import Promise, promise
from ...bounds.bound import Bound
from ...bounds.parameters import CHI_VALUES, KL_VALUES
from ...figures.axes import fitted_axis, lowest_in_sight
from ...figures.description import (
    Axis,
    Figure,
    KeyEntry,
    LegendEntry,
    Line,
    LineChart,
    Rule,
    Shading,
    Symbol,
)
from ...figures.style import INK
from ...problems.yardsticks import YARDSTICKS
from ...scenario import Scenario, bounds_of, problem_of
from ...scenario.setting import as_viewed
from ...support.arrays import Floats
from ...support.wording import exact, listed, number
from ..text.setting import differences, pins_note
from .measures import lines_along, measure_of, rings_note

_FAMILIES: dict[Promise, Symbol] = {
    Promise.PROBABILITY: "—",
    Promise.AVERAGE: "◆",
    Promise.CLAIMED_ON_AVERAGE: "◆",
}


def legend_of(scenario: Scenario) -> tuple[LegendEntry, ...]:
    """Every bound on offer. Those that are neither chosen nor usual on its page are folded."""
    bounds = [bounds_of(scenario)[id] for id in scenario.options("bounds")]
    in_sight = {*scenario.bounds, *scenario.parameters["bounds"].default}
    in_sight |= {bound.id for bound in bounds if bound.is_claimed}
    problem = problem_of(scenario)

    def entry(bound: Bound, kind: Promise) -> LegendEntry:
        apart = bound.family.stands_apart and kind is Promise.PROBABILITY
        group = f"From unseen samples, {bound.guarantee.value}" if apart else kind.value
        is_idle = problem is not None and not problem.supplies(bound.requires)
        return LegendEntry(
            bound.id,
            bound.label,
            bound.style,
            "No curve for this problem" if is_idle else group,
            shown=bound.id in scenario.bounds,
            folded=bound.id not in in_sight,
            is_idle=is_idle,
        )

    kinds = {bound.id: promise(bound, scenario, along_sweep=True) for bound in bounds}
    entries = [entry(x, kind) for kind in Promise for x in bounds if kinds[x.id] is kind]
    entries.sort(key=lambda x: x.is_idle)
    if "show" in scenario.parameters and "yardsticks" in scenario.parameters:  # whole losses alone
        entries += [
            LegendEntry(
                id,
                x.label,
                x.style,
                "Compare with",
                id in scenario.yardsticks,
                "yardsticks",
                line=x.column,
            )
            for id, x in YARDSTICKS.items()
        ]
    return tuple(entries)


def with_families(figure: Figure, scenario: Scenario) -> Figure:
    """The figure with a key to the two families of bounds, if any of its curves has diamonds."""
    if not isinstance(figure, LineChart):
        return figure
    drawn = [
        bounds_of(scenario)[line.id] for line in figure.lines if line.id in bounds_of(scenario)
    ]
    if not any(bound.style.diamonds for bound in drawn):
        return figure
    key = []
    for kind, symbol in _FAMILIES.items():
        family = [bound for bound in drawn if promise(bound, scenario, along_sweep=True) is kind]
        if family:
            key.append(KeyEntry(kind.value, INK, symbol))
    return replace(figure, key=(*figure.key, *key))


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
    typed = scenario.x_sweep.span or scenario.x_sweep.values
    framed = np.array(typed) if len(set(typed)) > 1 else x
    x_axis = fitted_axis(
        parameter.caption, framed, scenario.xscale, parameter.log, scenario.xrange, False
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
    # A gap turns vacuous at 1 minus its own training loss, which only these parameters leave alone.
    problem = problem_of(scenario)
    idle = {"delta", "c1", "c2", *KL_VALUES, *CHI_VALUES, *(problem.priors if problem else ())}
    losses_differ = any(set(differences(pin, scenario, moving)) - idle for pin in scenario.pins)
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
        # A pin of another problem may lack the swept parameter, and is then flat.
        sweep = scenario.x_sweep.name if scenario.x_sweep.name in pin.sliders else None
        viewed = as_viewed(pin, scenario, sweep=sweep)
        for line in lines_along(viewed, measure_of(scenario), scenario.x_sweep.name, x, {})[0]:
            # The id heads a column of the exported CSV, and so keeps its released form.
            id, label = f"ghost{place}_{line.id}", f"{line.label}, pin {place}"
            opacity = _PIN_OPACITIES[place - 1]
            lines.append(replace(line, id=id, label=label, opacity=opacity, band=None))
    return tuple(lines)
