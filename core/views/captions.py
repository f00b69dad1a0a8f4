"""Sentences that read the answer off the current numbers."""

import math
from itertools import pairwise

import numpy as np

from ..bounds.catalogue import BOUNDS
from ..evaluation import evaluate, sweep_values
from ..figures.description import LineChart
from ..presets import PRESETS
from ..scenario import Scenario
from ..wording import exact, listed, number
from .promises import Promise, is_what_if, promise
from .ranking import Standing, ranking

_TIGHTEST = {
    Promise.AVERAGE: "Tightest on average",
    Promise.PROBABILITY: "Tightest with probability 1 − δ",
    Promise.WHAT_IF: "Lowest what-if",
    Promise.HINDSIGHT: "In hindsight",
}
_INFORMATION_BOUNDS = ("cmi", "mi", "itmi")


def answer(scenario: Scenario) -> str:
    """The line under the main figure."""
    ranked = ranking(scenario)
    opening = f"At n = {exact(scenario.n)} and m = {exact(scenario.m)}"
    if truth := ranked.truth:
        loss, gap = number(truth.value), number(truth.gap, 3)
        sentences = [f"{opening} the true loss is {loss} and the true gap {gap}."]
    else:
        sentences = [f"{opening} the training loss is {exact(scenario['train_loss'])}."]
    for kind, words in _TIGHTEST.items():
        group = [entry for entry in ranked.standings if promise(entry.bound, scenario) is kind]
        if group:
            sentences.append(f"{words}: {_tightest(group)}.")
    vacuous = [entry.bound.label for entry in ranked.standings if entry.vacuous]
    if vacuous:
        sentences.append(f"{listed(vacuous)} {'is' if len(vacuous) == 1 else 'are'} vacuous.")
    if not scenario.bounds:
        sentences.append("No bound is switched on.")
    return " ".join(sentences)


def largest_parts(scenario: Scenario) -> str:
    """The line under the stacked bars."""
    standings = ranking(scenario).standings
    sentences = []
    for level, by_environment in (("environment", True), ("task", False)):
        labels = [
            entry.bound.label
            for entry in standings
            if entry.split.gap > 0
            and (entry.split.environment >= entry.split.task) == by_environment
        ]
        if labels:
            sentences.append(
                f"The {level} level is the larger part of the gap for {listed(labels)}."
            )
    return " ".join(sentences)


def notes(scenario: Scenario, chart: LineChart) -> list[str]:
    """What a reader could otherwise misread in these curves."""
    found = (
        _what_if(scenario),
        _fig_2(scenario),
        _zeros(chart),
        _not_applicable(chart),
        _jagged(scenario),
    )
    return [note for note in found if note]


def guarantees(scenario: Scenario) -> str:
    """How to read the table's last column."""
    common = (
        "A bound of 1 or more is vacuous, since no loss exceeds 1. A PAC-Bayes bound holds with "
        "probability 1 − δ over the training set"
    )
    if not scenario.settings.has_environment:
        return (
            f"{common}. The best of several, picked after seeing the data, is not a guarantee at δ."
        )
    return (
        f"{common}; here it is evaluated at the learner's expected training loss and KL values. "
        "An information bound has no δ: it holds for the average over training sets, and one set "
        "may exceed it. A gap is a value minus the training loss."
    )


def _tightest(group: list[Standing]) -> str:
    best = group[0]
    tied = [entry.bound.label for entry in group if _same(entry, best)]
    text = f"{listed(tied)} at {number(best.split.value)}"
    return text if math.isnan(best.ratio) else f"{text}, {number(best.ratio, 3)} times the true gap"


def _same(first: Standing, second: Standing) -> bool:
    return math.isclose(first.split.value, second.split.value, rel_tol=1e-9)


def _what_if(scenario: Scenario) -> str:
    if not is_what_if(scenario, along_sweep=True):
        return ""
    how = "set by hand" if is_what_if(scenario) else "swept away from its computed value"
    return (
        f"A KL value is {how}, so the PAC-Bayes curves are what-ifs. They are no guarantee for "
        "this learner, and may fall below its true loss."
    )


def _fig_2(scenario: Scenario) -> str:
    if not (scenario.settings.has_environment and PRESETS["fig2"].matches(scenario)):
        return ""
    order = ranking(scenario.replace(bounds=_INFORMATION_BOUNDS)).standings
    chain = order[0].bound.label + "".join(
        f" {'=' if _same(before, entry) else '<'} {entry.bound.label}"
        for before, entry in pairwise(order)
    )
    verdict = "agrees with" if order[0].bound.id == "cmi" else "differs from"
    return (
        f"This is the setting of Fig. 2 of Rezazadeh et al., not a reproduction: the paper does "
        f"not give its task means. At n = {exact(scenario.n)} our order is {chain}, which "
        f"{verdict} the paper, where CMI is the tightest. CMI's information terms are smaller than "
        "MI's, but its constant is twice as large, because MI and ITMI use the variance ¼ of a "
        "loss in [0, 1]. Nothing here is tuned to match the figure."
    )


def _zeros(chart: LineChart) -> str:
    with_zeros = [line.label.removesuffix(" = 0") for line in chart.lines if np.any(line.y == 0)]
    if chart.y.log and with_zeros:
        return (
            f"A log axis cannot show 0, so points are missing from: {listed(with_zeros)}. "
            "A linear y scale shows them."
        )
    if chart.x.log and any(np.any(line.x == 0) for line in chart.lines):
        return "A log axis cannot show 0, so the first point is missing. A linear x scale shows it."
    return ""


def _not_applicable(chart: LineChart) -> str:
    nowhere = [line.label for line in chart.lines if np.isnan(line.y).all()]
    return f"Not drawn, since its conditions fail here: {listed(nowhere)}." if nowhere else ""


def _jagged(scenario: Scenario) -> str:
    name = scenario.x_sweep.name
    shown = [id for id in scenario.bounds if BOUNDS[id].needs_environment]
    if name not in ("alpha", "n") or not shown:
        return ""
    results = evaluate(scenario.replace(bounds=shown), **{name: sweep_values(scenario, True)})
    for parts in results.bounds.values():
        rises = np.diff(parts.task)
        directions = np.sign(rises[np.abs(rises) > 0.005 * parts.gap[1:]])
        if np.count_nonzero(np.diff(directions)) >= 3:
            return (
                "The information bounds really are jagged. W mixes two counts, and when αn/(1 − α) "
                "is a simple fraction, many pairs of counts give the same W. W then reveals less "
                "about its task's data, and the bound dips."
            )
    return ""
