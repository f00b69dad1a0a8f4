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
        Dots("table_3", f"Guan & Lu's rate for the {main_level} part", printed, "|"),
    )
    every_slope = np.concatenate([dots.values for dots in series] + [np.array([-1.0, 0.0])])
    is_steep = np.abs(every_slope) > _STEEPEST
    every_slope = every_slope[~is_steep]
    off_scale = (
        f"Slopes beyond ±{_STEEPEST} are off the scale, since such a part is no power of {name}."
    )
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
    """Return a sentence on the bounds that fall fastest and slowest, and one on the truth.

    They concern the level that the varied size mainly governs. The truth is that of the information
    split, which every problem gives, and the notes have the other split's.
    """
    name, level = scenario.vary, GOVERNED_LEVEL[scenario.vary]
    by_id = {id: getattr(both, level) for id, both in slopes(scenario, name).items()}
    ranked = sorted(
        (value, _label(scenario, id))
        for id, value in by_id.items()
        if id not in TRUE_SPLITS and not math.isnan(value)
    )
    truth = _true_slopes(scenario)[0]
    if not ranked:
        return truth
    (steep, first), (flat, last) = ranked[0], ranked[-1]
    if len(ranked) == 1:
        return f"The {level} part of {first} has a slope of {two_decimals(steep)}. {truth}"
    best = "falls fastest" if steep < 0 else "has the lowest slope"
    worst = "falls slowest" if flat < 0 else "does not fall"
    return (
        f"As {name} grows, the {level} part of {first} {best} ({two_decimals(steep)}), and that of "
        f"{last} {worst} ({two_decimals(flat)}). {truth}"
    )


def _true_slopes(scenario: Scenario) -> list[str]:
    """Return a sentence for each split, on the true gap's slope at the level that mainly moves."""
    level, by_id = GOVERNED_LEVEL[scenario.vary], slopes(scenario, scenario.vary)
    why_no_slope = "unknown, or not above 0" if is_simulated(scenario) else "not above 0"
    sentences = []
    for id in (id for id in TRUE_SPLITS if id in by_id):
        gap = true_label(f"true {level}-level gap", TRUE_SPLITS[id], scenario)
        if math.isnan(truth := getattr(by_id[id], level)):
            sentences.append(f"The {gap} is {why_no_slope}, so it has no slope.")
        else:
            sentences.append(f"The {gap} has a slope of {two_decimals(truth)}.")
    return sentences


def _rates_notes(scenario: Scenario, _: DotChart) -> list[str]:
    """Return the notes on the true slopes, on what Table 3 assumes, and on the two splits."""
    return [
        " ".join(_true_slopes(scenario)),
        "The upright marks are the rates in Guan & Lu's Table 3. That table holds the KL values "
        "fixed, whereas this learner's KL values can grow with its data. It also leaves the "
        "training loss out of both parts.",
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
    name="Measured rates",
    question="How fast does each bound shrink?",
    introduction="A bound adds an **environment part** to the training loss for having few tasks "
    "(n), and a **task part** for having few samples (m). Ten times the data divides a part by 10 "
    "if its slope is −1, and by about 3 if it is −0.5.",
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
        note="ê is the training loss. The KL values stay as they are at the marked m.",
        summary="The task parts of kl and Catoni against m, at three training losses",
        x=replace(x, name="m"),
        y=replace(y, name="task_level"),
        lines=lines,
        rule=Rule(f"m = {exact(scenario.m)}", scenario.m),
    )


def _fast_rate_takeaway(scenario: Scenario) -> str:
    """Return sentences on how a training loss above 0 slows the kl bound, and stops Catoni's."""
    loss = _three_losses(scenario)[-1]
    floor = float((_along_m(scenario, loss)[CATONI.id].intermediates["a2"][0] - 1) * loss)
    return (
        "The fast rate lasts only if the training loss is 0. With a training loss of "
        f"{number(loss, 3)}, the kl bound's task part slows to 1/√m in the end, and Catoni's never "
        f"falls below {number(floor, 3)}."
    )


def _fast_rate_notes(scenario: Scenario, _: LineChart) -> list[str]:
    """Return notes on the kl bound's measured slopes, and on the cost of Catoni's factors."""
    loss = _three_losses(scenario)[-1]
    perfect, real = _along_m(scenario, 0), _along_m(scenario, loss)
    return [
        "Over the last factor of 10 in m, the kl bound's task part has a log–log slope of "
        f"{_late_slope(perfect[KL.id].task)} with a training loss of 0, and of "
        f"{_late_slope(real[KL.id].task)} with a training loss of {number(loss, 3)}.",
        "Catoni's bound multiplies the training loss by a factor above 1 at each of its two "
        f"levels. Together they add {number(_factor_cost(real[CATONI.id]), 3)} to the bound, "
        "however much data there is.",
    ]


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
    question="When does a bound fall as fast as 1/m?",
    introduction="With m samples per task, a bound's allowance for having few samples (its **task "
    "part**) usually falls like 1/√m. The kl and Catoni bounds can reach the **fast rate**, 1/m. "
    "Here each is drawn at three training losses.",
    notes=_fast_rate_notes,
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
