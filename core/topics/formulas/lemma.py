"""The two figures of `/formulas` on Guan & Lu's Lemma 2.1: coins are the worst case.

Let x be the average of N independent variables in [0, 1], whose means average p. The lemma says
that, for a convex function g, the mean of g(x) is greatest when every variable is Bernoulli with
mean p. Here each variable is the share of 1s among J coins, so the law (distribution) of x is
exact. A scenario is the checked values of the page's parameters.
"""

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

_GENERAL, _BERNOULLI = Style("#0067B1", weight=1.4), Style("#C94F00", (4.5, 2), 1.4)
_LABELS = ("Values in [0, 1]", "Coins (0 or 1)")
_ABOUT_X = "x is the average of N independent variables, whose means average p."
_CAPTION_NAMES = ("convex", "lemma_count", "lemma_steps", "lemma_mean", "lemma_spread")


def _laws(scenario: Scenario, p: float) -> tuple[Average, Average]:
    """Return the law of x for the chosen variables in [0, 1], and its law for Bernoulli ones."""
    count = scenario.lemma_count
    return Average.of(count, p, scenario.lemma_steps, scenario.lemma_spread), Average.of(count, p)


def _function_in_words(scenario: Scenario) -> str:
    """Return "g(x) = " and the chosen function, without the menu's remark on convexity."""
    return "g(x) = " + scenario.options("convex")[scenario.convex].split(", which")[0]


def _draw_means(scenario: Scenario) -> Figure:
    """Return the chart of the mean of g(x) against p, for both kinds of variable.

    For the function in the kl bound's proof, a line marks 2√N, the ceiling that the proof uses.
    """
    p = np.union1d(np.arange(1, 100) / 100, [scenario.lemma_mean])
    general, bernoulli = np.array(
        [[law.mean_of(scenario.convex) for law in _laws(scenario, at)] for at in p.tolist()]
    ).T
    lines = [
        Line("unit_interval", _LABELS[0], p, general, _GENERAL),
        Line("bernoulli", _LABELS[1], p, bernoulli, _BERNOULLI),
    ]
    if scenario.convex == "moment":
        ceiling = np.full_like(p, 2 * math.sqrt(scenario.lemma_count))
        lines.append(Line("ceiling", "2√N", p, ceiling, Style(MUTED, (1, 1.4))))
    heights = np.concatenate([line.y for line in lines])
    return LineChart(
        note=f"{_function_in_words(scenario)}. {_ABOUT_X}",
        summary="The mean of g for variables in [0, 1], and for the matching Bernoulli ones",
        x=Axis(scenario.number("lemma_mean").caption, (0.0, 1.0), name="lemma_mean"),
        y=replace(fitted_axis("Mean of g(x)", heights, "", False, None, True), name="mean"),
        lines=tuple(lines),
        rule=Rule(f"p = {exact(scenario.lemma_mean)}", scenario.lemma_mean),
    )


def _stems(law: Average) -> tuple[Floats, Floats]:
    """Return the x and y of a vertical stem at each value, as one line that NaN breaks apart."""
    gaps = np.full_like(law.masses, np.nan)
    return np.repeat(law.values, 3), np.c_[np.zeros_like(gaps), law.masses, gaps].ravel()


def _draw_laws(scenario: Scenario) -> Figure:
    """Return the chart of both laws of x as stems, with g scaled to fit behind them."""
    p, count = scenario.lemma_mean, scenario.lemma_count
    general, bernoulli = _laws(scenario, p)
    y_axis = fitted_axis(
        "Probability", np.r_[general.masses, bernoulli.masses], "", False, None, True
    )
    x = np.union1d(np.linspace(0, 1, 201), [p])
    g = FUNCTIONS[scenario.convex](x, p, count)
    wide = Style(_BERNOULLI.colour, weight=min(5, 60 / count))
    thin = replace(_GENERAL, weight=min(1.4, 120 / len(general.values)))
    lines = (
        Line("g", "g, scaled", x, 0.97 * y_axis.range[1] * g / g.max(), Style(MUTED, (4, 2), 0.8)),
        Line("bernoulli", _LABELS[1], *_stems(bernoulli), wide, opacity=0.6),
        Line("unit_interval", _LABELS[0], *_stems(general), thin),
    )
    # The CSV has one column of x, and the Bernoulli average takes only every J-th of its values.
    matched = np.zeros_like(general.masses)
    matched[:: scenario.lemma_steps] = bernoulli.masses
    return LineChart(
        note=f"{_function_in_words(scenario)}. {_ABOUT_X}",
        summary="The distribution of the average, for variables in [0, 1] and for Bernoulli ones",
        x=Axis("x: the variables' average", (-0.02, 1.02), name="x"),
        y=replace(y_axis, name="probability"),
        lines=lines,
        rule=Rule(f"both have the mean {exact(p)}", p),
        data={"x": general.values, "unit_interval": general.masses, "bernoulli": matched}
        | {"g": FUNCTIONS[scenario.convex](general.values, p, count)},
    )


def _takeaway(scenario: Scenario) -> str:
    """Return sentences that give the two means of g(x), and say why they differ."""
    general, bernoulli = (
        law.mean_of(scenario.convex) for law in _laws(scenario, scenario.lemma_mean)
    )
    if math.isclose(general, bernoulli, rel_tol=1e-9):
        return f"Both kinds of variable give g the same mean here, {number(general)}."
    means = f"{number(bernoulli)} against {number(general)}"
    if scenario.convex == "root":
        return (
            f"Coins give g the lower mean here, {means}. This g is concave, so the lemma's order "
            "is reversed."
        )
    return (
        f"Coins give g the higher mean, {means}. Their average is more spread out, and that raises "
        "the mean of a convex function."
    )


def _notes(scenario: Scenario, _: Figure) -> list[str]:
    """Return a note on how the kl bound uses the lemma, if g is the function in its proof."""
    text = (
        "The proof of the kl bound uses this g. It needs only that the mean for coins is at most "
        f"2√N, which is {number(2 * scenario.lemma_count**0.5)} here."
    )
    return [text] if scenario.convex == "moment" else []


def _subject(scenario: Scenario, what: str) -> str:
    """Return the opening of an exported caption, in which `what` names the plotted quantity."""
    return (
        f"Guan & Lu's Lemma 2.1: {what}, for independent variables in [0, 1] and for Bernoulli "
        f"ones with their average mean. {_function_in_words(scenario)}. Each variable is the "
        "share of 1s among J coins, and the values are exact."
    )


MEANS = View(
    name="The mean of g",
    draw=_draw_means,
    takeaway=_takeaway,
    notes=_notes,
    subject=lambda scenario: _subject(scenario, "the mean of a function g of their average x"),
    caption_names=_CAPTION_NAMES,
)
LAWS = replace(
    MEANS,
    name="The distribution of the average",
    draw=_draw_laws,
    subject=lambda scenario: _subject(scenario, "the distribution of their average x"),
)
