"""Lemma 2.1: Bernoulli variables are the worst case for every convex function."""

import math
from dataclasses import replace

import numpy as np

from ...bounds.single_task import FUNCTIONS, Average
from ...figures.axes import fitted_axis
from ...figures.description import Axis, Figure, Line, LineChart, Rule
from ...figures.style import MUTED, Style
from ...scenario import Scenario
from ...support.arrays import Floats
from ...support.wording import exact, number
from ..model.view import View

_OWN, _BERNOULLI = Style("#0067B1", weight=1.4), Style("#C94F00", (4.5, 2), 1.4)
_LABELS = ("In [0, 1]", "Bernoulli")
_WHAT = "x is the average of N independent variables, whose means average p."
_CAPTION_NAMES = ("convex", "lemma_count", "lemma_steps", "lemma_mean", "lemma_spread")


def _laws(scenario: Scenario, p: float) -> tuple[Average, Average]:
    count = scenario.lemma_count
    return Average.of(count, p, scenario.lemma_steps, scenario.lemma_spread), Average.of(count, p)


def _function(scenario: Scenario) -> str:
    return "g(x) = " + scenario.options("convex")[scenario.convex].split(", which")[0]


def _means(scenario: Scenario) -> Figure:
    p = np.union1d(np.arange(1, 100) / 100, [scenario.lemma_mean])
    own, bernoulli = np.array(
        [[law.mean_of(scenario.convex) for law in _laws(scenario, at)] for at in p.tolist()]
    ).T
    lines = [
        Line("unit_interval", _LABELS[0], p, own, _OWN),
        Line("bernoulli", _LABELS[1], p, bernoulli, _BERNOULLI),
    ]
    if scenario.convex == "moment":
        ceiling = np.full_like(p, 2 * math.sqrt(scenario.lemma_count))
        lines.append(Line("ceiling", "2√N", p, ceiling, Style(MUTED, (1, 1.4))))
    heights = np.concatenate([line.y for line in lines])
    return LineChart(
        note=f"{_function(scenario)}. {_WHAT}",
        summary="The mean of g for variables in [0, 1], and for the matching Bernoulli ones",
        x=Axis(scenario.number("lemma_mean").caption, (0.0, 1.0), name="lemma_mean"),
        y=replace(fitted_axis("Mean of g(x)", heights, "", False, None, True), name="mean"),
        lines=tuple(lines),
        rule=Rule(f"p = {exact(scenario.lemma_mean)}", scenario.lemma_mean),
    )


def _stems(law: Average) -> tuple[Floats, Floats]:
    gaps = np.full_like(law.masses, np.nan)
    return np.repeat(law.values, 3), np.c_[np.zeros_like(gaps), law.masses, gaps].ravel()


def _two_laws(scenario: Scenario) -> Figure:
    p, count = scenario.lemma_mean, scenario.lemma_count
    own, bernoulli = _laws(scenario, p)
    up = fitted_axis("Probability", np.r_[own.masses, bernoulli.masses], "", False, None, True)
    x = np.union1d(np.linspace(0, 1, 201), [p])
    g = FUNCTIONS[scenario.convex](x, p, count)
    wide = Style(_BERNOULLI.colour, weight=min(5, 60 / count))
    thin = replace(_OWN, weight=min(1.4, 120 / len(own.values)))
    lines = (
        Line("g", "g, scaled", x, 0.97 * up.range[1] * g / g.max(), Style(MUTED, (4, 2), 0.8)),
        Line("bernoulli", _LABELS[1], *_stems(bernoulli), wide, opacity=0.6),
        Line("unit_interval", _LABELS[0], *_stems(own), thin),
    )
    matched = np.zeros_like(own.masses)
    matched[:: scenario.lemma_steps] = bernoulli.masses
    return LineChart(
        note=f"{_function(scenario)}. {_WHAT}",
        summary="The law of the average, for variables in [0, 1] and for Bernoulli ones",
        x=Axis("x: the variables' average", (-0.02, 1.02), name="x"),
        y=replace(up, name="probability"),
        lines=lines,
        rule=Rule(f"both have the mean {exact(p)}", p),
        data={"x": own.values, "unit_interval": own.masses, "bernoulli": matched}
        | {"g": FUNCTIONS[scenario.convex](own.values, p, count)},
    )


def _takeaway(scenario: Scenario) -> str:
    own, bernoulli = (law.mean_of(scenario.convex) for law in _laws(scenario, scenario.lemma_mean))
    if math.isclose(own, bernoulli, rel_tol=1e-9):
        why = "They are equal here."
    elif scenario.convex == "root":
        why = "This g is concave, so the lemma's order is reversed."
    else:
        why = "The Bernoulli average is more spread out, and that raises the mean of a convex g."
    ceiling = ""
    if scenario.convex == "moment":
        ceiling = (
            f" The kl bound uses their ceiling, 2√N = {number(2 * scenario.lemma_count**0.5)}."
        )
    return (
        f"The mean of g is {number(own)} for these variables, and {number(bernoulli)} for "
        f"Bernoulli ones. {why}{ceiling}"
    )


def _subject(scenario: Scenario, what: str) -> str:
    return (
        f"Guan & Lu's Lemma 2.1: {what}, for independent variables in [0, 1] and for Bernoulli "
        f"ones with their average mean. {_function(scenario)}. Each variable is the share of 1s "
        "among J coins, and the values are exact."
    )


MEANS = View(
    name="Lemma 2.1: the two means",
    draw=_means,
    takeaway=_takeaway,
    subject=lambda scenario: _subject(scenario, "the mean of a function g of their average x"),
    caption_names=_CAPTION_NAMES,
)
LAWS = replace(
    MEANS,
    name="Lemma 2.1: the two laws",
    draw=_two_laws,
    subject=lambda scenario: _subject(scenario, "the law of their average x"),
)
