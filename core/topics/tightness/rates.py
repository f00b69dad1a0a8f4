"""Measured slopes, beside the orders that Guan & Lu's Table 3 states.

What the fast rate in m needs: the task parts of kl and Catoni at several training losses.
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
from ...analysis.rates import (
    GOVERNED_LEVEL,
    TRUE_SPLITS,
    Slopes,
    off_special_values,
    slope,
    slopes,
    window,
)
from ...analysis.tables import true_label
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
from ..text.notes import has_no_levels, unsplit

_STEEPEST = 5  # an exponential fall would press every other slope onto one mark
_LEAST_CHANGE = 0.015  # in a slope; a smaller one could vanish when both are rounded


def _label(scenario: Scenario, id: str) -> str:
    """Return the name of a row: a bound, or the true gap in one split."""
    if id in TRUE_SPLITS:
        return true_label("True gap", TRUE_SPLITS[id], scenario)
    return bounds_of(scenario)[id].label


def _printed(scenario: Scenario, id: str, name: str) -> float:
    """Table 3's order, for the level that this size mainly governs."""
    orders = None if id in TRUE_SPLITS else bounds_of(scenario)[id].printed_slopes
    return orders["nm".index(name)] if orders else math.nan


def _span(scenario: Scenario, name: str) -> str:
    low, *_, high = window(scenario, name).tolist()
    return f"{name} = {exact(low)} to {exact(high)}"


def _applying(scenario: Scenario, name: str) -> Mapping[str, Slopes]:
    """Without the bounds whose terms the problem lacks, and those that have no levels."""
    problem = posed_problem(scenario)
    kept = [id for id in scenario.bounds if problem.supplies(bounds_of(scenario)[id].requires)]
    whole = [entry.bound.id for entry in unsplit(scenario)]
    return slopes(scenario.replace(bounds=[id for id in kept if id not in whole]), name)


def _dependence(scenario: Scenario, sizes: Iterable[str]) -> str:
    """Return the sentences on how the slopes in these sizes depend on special values, if they do.

    At a special value, they quote the slope that changes most when it moves to a general one.
    """
    if beside := off_special_values(scenario):
        changes = [
            (
                abs(there - here),
                _label(scenario, id),
                level,
                size,
                two_decimals(here),
                two_decimals(there),
            )
            for size in sizes
            for general in [_applying(scenario.replace(**beside), size)]
            for id, measured in _applying(scenario, size).items()
            for level in GOVERNED_LEVEL.values()
            for here, there in [(getattr(measured, level), getattr(general[id], level))]
            if abs(there - here) > _LEAST_CHANGE
        ]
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
    name, own = scenario.vary, GOVERNED_LEVEL[scenario.vary]
    found = _applying(scenario, name)
    colours = tuple(
        INK if id in TRUE_SPLITS else bounds_of(scenario)[id].style.colour for id in found
    )
    measured = {
        level: np.array([getattr(s, level) for s in found.values()])
        for level in GOVERNED_LEVEL.values()
    }
    [other] = measured.keys() - {own}
    printed = np.array([_printed(scenario, id, name) for id in found], dtype=float)
    series = (
        Dots(own, f"{own.title()} part", measured[own], "●", colours),
        Dots(other, f"{other.title()} part", measured[other], "□", colours),
        Dots("table_3", f"Table 3, {own} level", printed, "|"),
    )
    every = np.concatenate([dots.values for dots in series] + [np.array([-1.0, 0.0])])
    is_steep = np.abs(every) > _STEEPEST
    every = every[~is_steep]
    off_scale = f"Slopes beyond ±{_STEEPEST} are off the scale: such a part is no power of {name}."
    return DotChart(
        note=f"{_dependence(scenario, [name])} {off_scale * bool(is_steep.any())}".strip(),
        summary=f"The log–log slope of each part in {name}",
        x=Axis(
            f"Log–log slope over {_span(scenario, name)}",
            (np.nanmin(every) - 0.1, np.nanmax(every) + 0.1),
        ),
        ids=tuple(found),
        rows=tuple(_label(scenario, id) for id in found),
        series=series,
        key=tuple(KeyEntry(dots.label, INK, dots.symbol) for dots in series),
        texts=tuple(f"● {two_decimals(value)}" for value in measured[own]),
        rule=Rule("flat", 0.0),
    )


def _rates_takeaway(scenario: Scenario) -> str:
    name, own = scenario.vary, GOVERNED_LEVEL[scenario.vary]
    found = {id: getattr(both, own) for id, both in slopes(scenario, name).items()}
    none = "unknown, or not above 0" if is_simulated(scenario) else "not above 0"
    text = f"A slope of −1 is the rate 1/{name}, and −0.5 is 1/√{name}."
    for id in [id for id in TRUE_SPLITS if id in found]:
        gap, truth = true_label(f"true {own}-level gap", TRUE_SPLITS[id], scenario), found.pop(id)
        has = (
            f"is {none}, so it has no slope" if math.isnan(truth) else f"has {two_decimals(truth)}"
        )
        text += f" The {gap} {has}."
    ranked = sorted((value, id) for id, value in found.items() if not math.isnan(value))
    if len(ranked) > 1:
        (steep, first), (flat, last) = ranked[0], ranked[-1]
        text += (
            f" Of the bounds' {own} parts, {_label(scenario, first)}'s falls fastest "
            f"({two_decimals(steep)}) and {_label(scenario, last)}'s slowest "
            f"({two_decimals(flat)})."
        )
    return text


def _notes(scenario: Scenario, _: DotChart) -> list[str]:
    return [
        "Guan & Lu's Table 3 holds the KL values fixed, though this learner's grow. It also leaves "
        "the training loss out of both parts.",
        *about_splits(scenario),
    ]


def _rates_rows(scenario: Scenario) -> Rows:
    in_n, in_m = _applying(scenario, "n"), _applying(scenario, "m")
    return [
        {
            "Slope of": _label(scenario, id),
            "Environment in n": two_decimals(in_n[id].environment),
            "Table 3, in n": two_decimals(_printed(scenario, id, "n")),
            "Task in m": two_decimals(in_m[id].task),
            "Table 3, in m": two_decimals(_printed(scenario, id, "m")),
            "Environment in m": two_decimals(in_m[id].environment),
            "Task in n": two_decimals(in_n[id].task),
        }
        for id in in_n
    ]


def _needs(scenario: Scenario) -> Iterator[Computation]:
    """Yield the slow calls behind the slopes, and behind those beside a special value."""
    yield from point_needs(scenario)
    general = scenario.replace(**off_special_values(scenario))
    for name in GOVERNED_LEVEL:
        yield from point_needs(scenario, **{name: window(scenario, name)})
        yield from point_needs(general, **{name: window(scenario, name)})


def _subject(scenario: Scenario, sizes: Sequence[str]) -> str:
    """Return the opening of an exported caption, for the slopes in these sizes."""
    spans = " and over ".join(_span(scenario, size) for size in sizes)
    return (
        f"Least-squares log–log slopes of each bound's two parts, and of the true gap's, over "
        f"{spans}, beside the orders in Guan & Lu's Table 3. {_dependence(scenario, sizes)}"
    ).rstrip()


RATES = View(
    name="Rates",
    draw=_rates_draw,
    takeaway=_rates_takeaway,
    subject=lambda scenario: _subject(scenario, [scenario.vary]),
    table_subject=lambda scenario: _subject(scenario, list(GOVERNED_LEVEL)),
    notes=_notes,
    leaves_out=has_no_levels,
    rows=_rates_rows,
    needs=_needs,
)


_BOUNDS = (KL.id, CATONI.id)
_SIZES = np.geomspace(1, 1e7, 57)
_LAST_DECADE = _SIZES >= 1e6


def _at(scenario: Scenario, train_loss: float) -> dict[str, Parts]:
    """Both bounds along m, with the KL values held fixed, as Guan & Lu's Table 3 assumes."""
    now = evaluate(scenario.replace(bounds=())).values | {"train_loss": train_loss}
    held = {name: np.full(_SIZES.shape, now[name]) for name in INPUTS}
    return {id: BOUNDS[id].at(Inputs(**held | {"m": _SIZES}, terms={})) for id in _BOUNDS}


def _losses(scenario: Scenario) -> tuple[float, float, float]:
    """Three training losses: 0, a small one, and the learner's own (or 0.1, if that is 0)."""
    own = current_value(scenario, "train_loss") or 0.1
    return 0.0, float(f"{own / 100:.1g}"), own


def _late_slope(part: Floats) -> str:
    return two_decimals(slope(_SIZES[_LAST_DECADE], part[_LAST_DECADE]))


def _factor_cost(parts: Parts) -> float:
    return float(
        ((parts.intermediates["a1"] * parts.intermediates["a2"] - 1) * parts.train_loss)[0]
    )


def _fast_rate_draw(scenario: Scenario) -> LineChart:
    lines = tuple(
        Line(
            f"{id}_at_{name}",
            f"{BOUNDS[id].label}, ê = {number(loss, 3)}",
            _SIZES,
            parts.task,
            replace(BOUNDS[id].style, weight=weight),
        )
        for name, loss, weight in zip(
            ("zero", "small", "large"), _losses(scenario), (0.6, 1, 1.5), strict=True
        )
        for id, parts in _at(scenario, loss).items()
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
    loss = _losses(scenario)[-1]
    perfect, real = _at(scenario, 0), _at(scenario, loss)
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
    found = {loss: _at(scenario, loss) for loss in _losses(scenario)}
    return [
        {
            "Training loss": number(loss, 3),
            "kl's last slope": _late_slope(parts[KL.id].task),
            "Catoni's last slope": _late_slope(parts[CATONI.id].task),
            "Cost of Catoni's two factors": number(_factor_cost(parts[CATONI.id]), 3),
        }
        for loss, parts in found.items()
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
    bounds=lambda scenario: _BOUNDS,
    guaranteed=False,
)
