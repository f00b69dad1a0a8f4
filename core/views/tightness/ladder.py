"""Each bound's gap as a multiple of the true gap, loosest first."""

from itertools import pairwise

import numpy as np

from ...bounds.sources import DERIVED
from ...figures.axes import roomy_range
from ...figures.description import Axis, DotChart, Rule
from ...needs import point_jobs
from ...scenario import Scenario
from ...wording import listed, number
from ..bound_dots import by_guarantee
from ..captions import at_this_point, in_a_dip
from ..ranking import Standing, ranking
from ..view import Rows, View


def _steps(scenario: Scenario) -> list[Standing]:
    return sorted(ranking(scenario).standings, key=lambda step: -step.split.gap)


def _true_gap(scenario: Scenario) -> float:
    truth = ranking(scenario.replace(bounds=())).truth
    assert truth
    return truth.gap


def _draw(scenario: Scenario) -> DotChart:
    steps, is_ratio = _steps(scenario), _true_gap(scenario) > 0
    values = np.array([step.ratio if is_ratio else step.split.gap for step in steps])
    series, key = by_guarantee([step.bound for step in steps], values)
    derived = [step.bound.label for step in steps if step.bound.source is DERIVED]
    ids = tuple(step.bound.id for step in steps)
    return DotChart(
        title=scenario.title,
        note=f"{listed(derived)}: derived here, from the true environment." if derived else "",
        summary="Each bound's gap as a multiple of the true gap",
        x=Axis(
            "Bound's gap ÷ true gap" if is_ratio else "Bound's gap (the true gap is 0)",
            roomy_range(np.append(values, 1 if is_ratio else 0), is_ratio),
            log=is_ratio,
        ),
        ids=ids,
        rows=tuple(step.bound.label for step in steps),
        series=series,
        key=key,
        texts=tuple(number(value, 3) + " ×" * is_ratio for value in values),
        rule=Rule("the truth", float(is_ratio)),
        data={"bound": ids, "gap": [s.split.gap for s in steps], "ratio": [s.ratio for s in steps]},
    )


def _reading(scenario: Scenario) -> str:
    steps, gap = _steps(scenario), _true_gap(scenario)
    opening = f"{at_this_point(scenario)} the true gap is {number(gap, 3)}"
    if not gap:
        return f"{opening}, so no bound is a multiple of it, and the gaps themselves are shown."
    if len(steps) < 2:
        return f"{opening}. Choose two bounds or more to see the steps between them."
    first, last = steps[0], steps[-1]
    above, below = max(pairwise(steps), key=lambda pair: pair[0].ratio / pair[1].ratio)
    return (
        f"{opening}. The ladder runs from {first.bound.label} at {number(first.ratio, 3)} times "
        f"that to {last.bound.label} at {number(last.ratio, 3)}. Its longest step is from "
        f"{above.bound.label} to {below.bound.label}, a factor of "
        f"{number(above.ratio / below.ratio, 3)}."
    )


def _rows(scenario: Scenario) -> Rows:
    return [
        {
            "Bound": step.bound.label,
            "Gap ÷ true gap": number(step.ratio, 3),
            "What it gives away, or stops giving away": step.bound.saves,
        }
        for step in _steps(scenario)
    ]


LADDER = View(
    draw=_draw,
    reading=_reading,
    subject=lambda scenario: "Each bound's gap against the true gap in a Bernoulli environment.",
    notes=in_a_dip,
    rows=_rows,
    needs=point_jobs,
)
