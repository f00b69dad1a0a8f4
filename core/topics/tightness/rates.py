"""The two figures of `/tightness` on how fast the bounds shrink with more data.

A bound's gap above the training loss has an environment part, which mainly shrinks with the number
of tasks n, and a task part, which mainly shrinks with the samples per task m. A slope is taken on
log–log axes, so −1 is the fast rate 1/m, and −0.5 is the slow rate 1/√m. `RATES` sets measured
slopes beside those in Guan & Lu's Table 3. `FAST_RATE` shows that the fast rate in m needs a
training loss of 0. A scenario is the checked values of the page's parameters.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...analysis.evaluation import (
    current_value,
    evaluate,
    has_slow_terms,
    has_special_values,
    point_needs,
)
from ...analysis.gap_splits import true_label
from ...analysis.rates import (
    GOVERNED_LEVEL,
    TRUE_SPLITS,
    Slopes,
    off_special_values,
    slope,
    slopes,
    window,
)
from ...bounds.catalogue import BOUNDS
from ...bounds.pac_bayes import CATONI, KL
from ...bounds.parameters import INPUTS
from ...bounds.quantities import Inputs, Parts
from ...figures.axes import fitted_axis
from ...figures.description import Axis, DotChart, Dots, KeyEntry, Line, LineChart, Rule
from ...figures.style import INK
from ...scenario import Scenario, bounds_of, is_simulated, posed_problem
from ...support.arrays import Floats
from ...support.wording import exact, listed, number, two_decimals
from ...support.workload import Computation
from ..charts.parts import about_splits
from ..model.view import Rows, View
from ..text.notes import unsplit, why_no_levels

# Steeper slopes are left off the axis, or an exponential fall would crowd all the others together.
_STEEPEST = 5
# A smaller difference between two slopes could vanish when both are rounded.
_LEAST_CHANGE = 0.015


_FAST_RATE_BOUNDS = (KL.id, CATONI.id)
# The figure of the fast rate evaluates its bounds at these values of m.
_SIZES = np.geomspace(1, 1e7, 57)
_LAST_DECADE = _SIZES >= 1e6


def _label(scenario: Scenario, id: str) -> str:
    """Return the name of a row: a bound, or the true gap in one split."""
    if id in TRUE_SPLITS:
        return true_label("True gap", TRUE_SPLITS[id], scenario)
    return bounds_of(scenario)[id].label


def _table_3_slope(scenario: Scenario, id: str, name: str) -> float:
    """Return the slope that Table 3 states for a bound in `name` ("n" or "m"), or else NaN.

    It is the slope of the environment part in n, and of the task part in m.
    """
    orders = None if id in TRUE_SPLITS else bounds_of(scenario)[id].printed_slopes
    return orders["nm".index(name)] if orders else math.nan


def _window_in_words(scenario: Scenario, name: str) -> str:
    """Return the range over which slopes in this size are fitted, as in "n = 10 to 100"."""
    low, *_, high = window(scenario, name).tolist()
    return f"{name} = {exact(low)} to {exact(high)}"


def _measured_slopes(scenario: Scenario, name: str) -> Mapping[str, Slopes]:
    """Return the slopes in `name` ("n" or "m") of the true gap and of each bound, by id.

    A bound is left out if the problem lacks its terms, or if it has no two levels.
    """
    problem = posed_problem(scenario)
    kept = [id for id in scenario.bounds if problem.supplies(bounds_of(scenario)[id].requires)]
    without_levels = [entry.bound.id for entry in unsplit(scenario)]
    return slopes(scenario.replace(bounds=[id for id in kept if id not in without_levels]), name)


def _special_value_note(scenario: Scenario, sizes: Iterable[str]) -> str:
    """Return a warning if the slopes in these sizes depend on a parameter's special value.

    A special value is one at which the results jump. If the scenario is at one, the warning quotes
    the slope that changes most just beside it. Otherwise it only says that such values exist.
    """
    if beside := off_special_values(scenario):
        changes = []
        for size in sizes:
            general = _measured_slopes(scenario.replace(**beside), size)
            for id, measured in _measured_slopes(scenario, size).items():
                for level in GOVERNED_LEVEL.values():
                    here, there = getattr(measured, level), getattr(general[id], level)
                    if (change := abs(there - here)) > _LEAST_CHANGE:
                        texts = two_decimals(here), two_decimals(there)
                        changes.append((change, _label(scenario, id), level, size, *texts))
        if changes:
            _, label, level, size, special, usual = max(changes)
            symbols = {name: scenario.number(name).symbol for name in beside}
            now = listed([f"{x} = {exact(scenario[name])}" for name, x in symbols.items()])
            near = listed([f"{x} = {exact(beside[name])}" for name, x in symbols.items()])
            why = listed([scenario.number(name).why_special for name in beside])
            return (
                f"Some of these slopes hold only at exactly {now}, where {why}. The slope in "
                f"{size} of {label}'s {level} part is {special} there, but {usual} at {near}."
            )
    jumping = [scenario.number(x) for x in scenario.sliders if has_special_values(scenario, x)]
    return " ".join(
        f"The information bounds' slopes can be very different at special values of {x.symbol}, "
        f"where {x.why_special}."
        for x in jumping
        if has_slow_terms(scenario, scenario.bounds)
    )


def _rates_draw(scenario: Scenario) -> DotChart:
    """Return a row of dots for each bound: the slopes of its two parts, and Table 3's slope."""
    name, main_level = scenario.vary, GOVERNED_LEVEL[scenario.vary]
    by_id = _measured_slopes(scenario, name)
    colours = tuple(
        INK if id in TRUE_SPLITS else bounds_of(scenario)[id].style.colour for id in by_id
    )
    measured = {
        level: np.array([getattr(both, level) for both in by_id.values()])
        for level in GOVERNED_LEVEL.values()
    }
    [other] = measured.keys() - {main_level}
    printed = np.array([_table_3_slope(scenario, id, name) for id in by_id], dtype=float)
    series = (
        Dots(main_level, f"{main_level.title()} part", measured[main_level], "●", colours),
        Dots(other, f"{other.title()} part", measured[other], "□", colours),
        Dots("table_3", f"Table 3, {main_level} level", printed, "|"),
    )
    every_slope = np.concatenate([dots.values for dots in series] + [np.array([-1.0, 0.0])])
    is_steep = np.abs(every_slope) > _STEEPEST
    every_slope = every_slope[~is_steep]
    off_scale = f"Slopes beyond ±{_STEEPEST} are off the scale: such a part is no power of {name}."
    note = _special_value_note(scenario, [name])
    return DotChart(
        note=f"{note} {off_scale}".strip() if is_steep.any() else note,
        summary=f"The log–log slope of each part in {name}",
        x=Axis(
            f"Log–log slope over {_window_in_words(scenario, name)}",
            (np.nanmin(every_slope) - 0.1, np.nanmax(every_slope) + 0.1),
        ),
        ids=tuple(by_id),
        rows=tuple(_label(scenario, id) for id in by_id),
        series=series,
        key=tuple(KeyEntry(dots.label, INK, dots.symbol) for dots in series),
        texts=tuple(f"● {two_decimals(value)}" for value in measured[main_level]),
        rule=Rule("flat", 0.0),
    )


def _rates_takeaway(scenario: Scenario) -> str:
    """Return sentences on the true slope, and on the bounds that fall fastest and slowest.

    They concern the level that the varied size mainly governs.
    """
    name, level = scenario.vary, GOVERNED_LEVEL[scenario.vary]
    by_id = {id: getattr(both, level) for id, both in slopes(scenario, name).items()}
    why_no_slope = "unknown, or not above 0" if is_simulated(scenario) else "not above 0"
    text = f"A slope of −1 is the rate 1/{name}, and −0.5 is 1/√{name}."
    for id in [id for id in TRUE_SPLITS if id in by_id]:
        gap, truth = true_label(f"true {level}-level gap", TRUE_SPLITS[id], scenario), by_id.pop(id)
        predicate = (
            f"is {why_no_slope}, so it has no slope"
            if math.isnan(truth)
            else f"has {two_decimals(truth)}"
        )
        text += f" The {gap} {predicate}."
    ranked = sorted((value, id) for id, value in by_id.items() if not math.isnan(value))
    if len(ranked) > 1:
        (steep, first), (flat, last) = ranked[0], ranked[-1]
        text += (
            f" Of the bounds' {level} parts, {_label(scenario, first)}'s falls fastest "
            f"({two_decimals(steep)}) and {_label(scenario, last)}'s slowest "
            f"({two_decimals(flat)})."
        )
    return text


def _rates_notes(scenario: Scenario, _: DotChart) -> list[str]:
    """Return the notes on what Table 3 assumes, and on the two ways to split the true gap."""
    return [
        "Guan & Lu's Table 3 holds the KL values fixed, though this learner's grow. It also leaves "
        "the training loss out of both parts.",
        *about_splits(scenario),
    ]


def _rates_rows(scenario: Scenario) -> Rows:
    """Return a row for each bound and true gap, with both parts' slopes in n and in m."""
    in_n, in_m = _measured_slopes(scenario, "n"), _measured_slopes(scenario, "m")
    return [
        {
            "Slope of": _label(scenario, id),
            "Environment in n": two_decimals(in_n[id].environment),
            "Table 3, in n": two_decimals(_table_3_slope(scenario, id, "n")),
            "Task in m": two_decimals(in_m[id].task),
            "Table 3, in m": two_decimals(_table_3_slope(scenario, id, "m")),
            "Environment in m": two_decimals(in_m[id].environment),
            "Task in n": two_decimals(in_n[id].task),
        }
        for id in in_n
    ]


def _rates_needs(scenario: Scenario) -> Iterator[Computation]:
    """Yield the slow calls behind the slopes, and behind those beside a special value."""
    yield from point_needs(scenario)
    general = scenario.replace(**off_special_values(scenario))
    for name in GOVERNED_LEVEL:
        yield from point_needs(scenario, **{name: window(scenario, name)})
        yield from point_needs(general, **{name: window(scenario, name)})


def _rates_subject(scenario: Scenario, sizes: Sequence[str]) -> str:
    """Return the opening of an exported caption, for the slopes in these sizes."""
    spans = " and over ".join(_window_in_words(scenario, size) for size in sizes)
    return (
        f"Least-squares log–log slopes of each bound's two parts, and of the true gap's, over "
        f"{spans}, beside the orders in Guan & Lu's Table 3. {_special_value_note(scenario, sizes)}"
    ).rstrip()


RATES = View(
    name="Rates",
    draw=_rates_draw,
    takeaway=_rates_takeaway,
    subject=lambda scenario: _rates_subject(scenario, [scenario.vary]),
    table_subject=lambda scenario: _rates_subject(scenario, list(GOVERNED_LEVEL)),
    notes=_rates_notes,
    leaves_out=why_no_levels,
    rows=_rates_rows,
    needs=_rates_needs,
)


def _along_m(scenario: Scenario, train_loss: float) -> dict[str, Parts]:
    """Return the parts of the kl and Catoni bounds along m, at this training loss.

    All other inputs, including the KL values, keep their current values, as Table 3 assumes.
    """
    now = evaluate(scenario.replace(bounds=())).values | {"train_loss": train_loss}
    held = {name: np.full(_SIZES.shape, now[name]) for name in INPUTS}
    return {id: BOUNDS[id].at(Inputs(**held | {"m": _SIZES}, terms={})) for id in _FAST_RATE_BOUNDS}


def _three_losses(scenario: Scenario) -> tuple[float, float, float]:
    """Return three training losses: 0, a small one, and the learner's (or 0.1, if that is 0)."""
    actual = current_value(scenario, "train_loss") or 0.1
    return 0.0, float(f"{actual / 100:.1g}"), actual


def _late_slope(part: Floats) -> str:
    """Return, as text, a part's slope over the last factor of 10 in m."""
    return two_decimals(slope(_SIZES[_LAST_DECADE], part[_LAST_DECADE]))


def _factor_cost(parts: Parts) -> float:
    """Return the amount by which Catoni's bound exceeds the training loss with unlimited data.

    The bound multiplies the training loss by a factor above 1 at each level, `a1` and `a2`.
    """
    return float(
        ((parts.intermediates["a1"] * parts.intermediates["a2"] - 1) * parts.train_loss)[0]
    )


def _fast_rate_draw(scenario: Scenario) -> LineChart:
    """Return the chart of both bounds' task parts against m, at the three training losses."""
    lines = tuple(
        Line(
            f"{id}_at_{name}",
            f"{BOUNDS[id].label}, ê = {number(loss, 3)}",
            _SIZES,
            parts.task,
            replace(BOUNDS[id].style, weight=weight),
        )
        for name, loss, weight in zip(
            ("zero", "small", "large"), _three_losses(scenario), (0.6, 1, 1.5), strict=True
        )
        for id, parts in _along_m(scenario, loss).items()
    )
    heights = np.concatenate([line.y for line in lines])
    x = fitted_axis(scenario.number("m").caption, _SIZES, "log", True, scenario.xrange, False)
    y = fitted_axis("Task part of the bound", heights, "log", True, scenario.yrange, True)
    return LineChart(
        note="ê is the training loss. The KL values are held at the marked point's.",
        summary="The task parts of kl and Catoni against m, at three training losses",
        x=replace(x, name="m"),
        y=replace(y, name="task_level"),
        lines=lines,
        rule=Rule(f"m = {exact(scenario.m)}", scenario.m),
    )


def _fast_rate_takeaway(scenario: Scenario) -> str:
    """Return sentences on how a training loss above 0 slows the kl bound, and stops Catoni's."""
    loss = _three_losses(scenario)[-1]
    perfect, real = _along_m(scenario, 0), _along_m(scenario, loss)
    catoni = real[CATONI.id]
    floor = float((catoni.intermediates["a2"][0] - 1) * loss)
    slopes = [_late_slope(parts[KL.id].task) for parts in (perfect, real)]
    return (
        f"With a training loss of 0, kl's task part ends with the slope {slopes[0]}, the fast "
        f"rate. With {number(loss, 3)} it ends with {slopes[1]}, and Catoni's stops falling, at "
        f"{number(floor, 3)}. Over both levels, Catoni's factor on that loss costs "
        f"{number(_factor_cost(catoni), 3)}, however much data there is."
    )


def _fast_rate_rows(scenario: Scenario) -> Rows:
    """Return a row for each training loss, with the last slopes and the cost of the factors."""
    by_loss = {loss: _along_m(scenario, loss) for loss in _three_losses(scenario)}
    return [
        {
            "Training loss": number(loss, 3),
            "kl's last slope": _late_slope(parts[KL.id].task),
            "Catoni's last slope": _late_slope(parts[CATONI.id].task),
            "Cost of Catoni's two factors": number(_factor_cost(parts[CATONI.id]), 3),
        }
        for loss, parts in by_loss.items()
    ]


FAST_RATE = View(
    name="The fast rate",
    table_subject=lambda scenario: (
        "The slopes in m of the kl and Catoni bounds' task parts, at three training losses."
    ),
    draw=_fast_rate_draw,
    takeaway=_fast_rate_takeaway,
    subject=lambda scenario: (
        "The task parts of the kl and Catoni bounds against m, at three training losses ê set by "
        "hand, with the KL values held fixed."
    ),
    rows=_fast_rate_rows,
    needs=lambda scenario: point_needs(scenario.replace(bounds=())),
    bounds=lambda scenario: _FAST_RATE_BOUNDS,
    guaranteed=False,
)
