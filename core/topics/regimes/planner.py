"""The least n or m at which each bound reaches a target.

What a reader must know about which bounds compete.
"""

import math
from collections.abc import Iterator

import numpy as np

from ...analysis.evaluation import evaluate, point_needs
from ...analysis.maps import competing
from ...analysis.planner import Plan, candidates, plans
from ...bounds.bound import Guarantee
from ...figures.description import Axis, DotChart, Rule
from ...scenario import Scenario, bounds_of, is_simulated, posed_problem
from ...support.arrays import Floats
from ...support.wording import DASH, exact, listed, number
from ...support.workload import Computation
from ..charts.guarantees import by_guarantee
from ..model.view import Rows, View
from ..text.notes import in_problem

NO_BOUND = (
    "None of the chosen bounds gives this kind of guarantee. Choose others, or the other kind."
)


def mixed_kinds(scenario: Scenario, _: object) -> list[str]:
    """Return a warning if bounds with different kinds of guarantee compete."""
    bounds, ids = bounds_of(scenario), competing(scenario).bounds
    mixed = (
        "These bounds promise different things. One that holds on average may be exceeded by a "
        "single training set, so a lower value is not simply better."
    )
    return [mixed] * (len({bounds[id].guarantee for id in ids}) > 1)


def low_claims(scenario: Scenario, places: str, /, **points: Floats) -> list[str]:
    """A false claim wins most where it is most wrong. `places` is a plural for the `points`."""
    scenario, bounds = competing(scenario), bounds_of(scenario)
    if not (claimed := [id for id in scenario.bounds if bounds[id].is_claimed]):
        return []
    results = evaluate(scenario.replace(bounds=claimed), **points)
    assert results.truth
    least = results.truth.total - posed_problem(scenario).rounding
    return [
        f"{bounds[id].label} is below the true loss at {below:,} of the {len(least):,} {places}."
        for id in claimed
        if (below := int(np.sum(results.bounds[id].total < least)))
    ]


def _plans(scenario: Scenario) -> list[Plan]:
    return plans(competing(scenario))


def _held(scenario: Scenario) -> str:
    other = "m" if scenario.vary == "n" else "n"
    return f"{other} = {exact(scenario[other])}"


def plans_chart(scenario: Scenario, found: list[Plan], goal: str) -> DotChart:
    """`goal` follows "Least n for"."""
    size = scenario.number(scenario.vary)
    least = np.array([plan.least or math.nan for plan in found])
    series, key = by_guarantee([plan.bound for plan in found], least)
    ids = tuple(plan.bound.id for plan in found)
    return DotChart(
        summary=f"The least {size.name} at which each bound reaches the target",
        x=Axis(
            f"Least {size.name} for {goal}, at {_held(scenario)}",
            (size.low, size.high),
            log=True,
        ),
        ids=ids,
        rows=tuple(plan.bound.label for plan in found),
        series=series,
        key=key,
        texts=tuple(
            f"{size.name} = {plan.least:,}" if plan.least else "out of reach" for plan in found
        ),
        rule=Rule("now", scenario[size.name]),
        data={"bound": ids, f"least_{size.name}": least, "value": [plan.value for plan in found]},
    )


def _takeaway(scenario: Scenario) -> str:
    found, name = _plans(scenario), scenario.vary
    if not found:
        return NO_BOUND
    best, limit = found[0], exact(scenario.number(name).high)
    missed = [plan for plan in found if not plan.least]
    sentences = []
    if best.least:
        sentences.append(
            f"At {_held(scenario)}, {best.bound.label} reaches {exact(scenario.target)} first, "
            f"with {name} = {best.least:,}."
        )
    if missed:
        labels = listed([plan.bound.label for plan in missed], "or")
        sentences.append(f"No {name} up to {limit} takes {labels} to {exact(scenario.target)}.")
        sentences.append(f"{missed[0].bound.label} is held back by {missed[0].obstacle}.")
    return " ".join(sentences)


def plans_notes(scenario: Scenario, found: list[Plan]) -> list[str]:
    sparse = [plan.bound.label for plan in found if not plan.exhaustive]
    text = (
        f"For {listed(sparse)}, values of two significant digits were tried, and then those just "
        "below the first that works. “Try every value” would also find a dip between the others."
    )
    if is_simulated(scenario):
        text = "Only values of two significant digits were tried, and noise can move the answer."
    claims = [
        note
        for plan in found
        if plan.bound.is_claimed
        for note in low_claims(
            scenario.replace(bounds=[plan.bound.id]),
            "sizes tried",
            **{scenario.vary: candidates(scenario, plan.bound)},
        )
    ]
    return mixed_kinds(scenario, None) + claims + [text] * bool(sparse)


def _rows(scenario: Scenario) -> Rows:
    """Return a row for each bound, with the size at which it reaches the target."""

    def remark(plan: Plan) -> str:
        if not plan.least:
            return f"Held back by {plan.obstacle}"
        return (
            "It stays at the target or below" if plan.stays else "It rises above the target again"
        )

    return [
        {
            "Bound": plan.bound.label,
            f"Least {scenario.vary}": f"{plan.least:,}" if plan.least else DASH,
            "Value there, or its lowest": number(plan.value),
            "Remark": remark(plan),
        }
        for plan in _plans(scenario)
    ]


def _notes(scenario: Scenario, _: DotChart) -> list[str]:
    """Return the notes on the search, and on what it means that a bound with a δ has arrived."""
    found = _plans(scenario)
    typical = (
        "A bound with a δ is evaluated at the expected inputs. At the size shown, only about half "
        "of the training sets may reach the target."
    )
    arrives = any(plan.least and plan.bound.guarantee is Guarantee.PROBABILITY for plan in found)
    return [typical] * arrives + plans_notes(scenario, found)


def plans_needs(scenario: Scenario) -> Iterator[Computation]:
    for id in scenario.bounds:
        tried = {scenario.vary: candidates(scenario, bounds_of(scenario)[id])}
        yield from point_needs(scenario.replace(bounds=[id]), **tried)


def _subject(scenario: Scenario) -> str:
    return (
        f"The least {scenario.vary} at which each bound is at most {exact(scenario.target)}, "
        f"{in_problem(scenario)}."
    )


PLANNER = View(
    name="Reach a target",
    draw=lambda scenario: plans_chart(
        scenario, _plans(scenario), f"a bound of {exact(scenario.target)}"
    ),
    takeaway=_takeaway,
    subject=_subject,
    table_subject=_subject,
    notes=_notes,
    rows=_rows,
    controls=lambda scenario: ("target", "m" if scenario.vary == "n" else "n"),
    needs=lambda scenario: plans_needs(competing(scenario)),
)
