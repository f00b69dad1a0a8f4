"""Each bound along the ways to split a budget of n·m samples."""

from dataclasses import replace

import numpy as np

from ...bounds.catalogue import BOUNDS
from ...evaluation import evaluate
from ...figures.axes import fitted_axis
from ...figures.description import LineChart, Region, Rule
from ...needs import point_jobs
from ...planner import Split, best_splits, splits
from ...regimes import competing
from ...scenario import Scenario
from ...wording import exact, number
from ..measures import measure_of
from ..view import Rows, View
from .kinds import NO_BOUND, mixed_kinds


def _best(scenario: Scenario) -> tuple[Split, list[Split]]:
    """The truth's, and the bounds' from the lowest up."""
    return best_splits(competing(scenario))


def _sizes(split: Split) -> str:
    return f"n = {split.n:,}, m = {split.m:,}"


def _draw(scenario: Scenario) -> LineChart:
    scenario, sizes = competing(scenario), splits(scenario)
    lines = measure_of(scenario).lines(scenario, evaluate(scenario, **sizes), sizes["n"])
    label = f"n: training tasks, sharing {exact(scenario.budget)} samples"
    x = fitted_axis(label, sizes["n"], "log", True, scenario.xrange, False)
    heights = np.concatenate([line.y for line in lines])
    best = _best(scenario)[1]
    return LineChart(
        title=scenario.title,
        summary="Each bound along the splits of a budget of samples",
        x=replace(x, name="n"),
        y=fitted_axis(measure_of(scenario).label, heights, "log", True, scenario.yrange, True),
        lines=lines,
        dotted=len(sizes["n"]) < 10,
        region=Region("vacuous (1 or more)", np.array(x.range), np.ones(2)),
        rule=Rule(f"best: {_sizes(best[0])}", best[0].n) if best else None,
        data={**sizes, **{line.id: line.y for line in lines}},
    )


def _reading(scenario: Scenario) -> str:
    truth, bounds = _best(scenario)
    if not bounds:
        return NO_BOUND
    best = bounds[0]
    return (
        f"With a budget of {exact(scenario.budget)}, the lowest bound is {BOUNDS[best.id].label}'s "
        f"{number(best.value)}{', which is vacuous' * (best.value >= 1)}, at {_sizes(best)}. The "
        f"true loss is lowest at {_sizes(truth)}."
    )


def _rows(scenario: Scenario) -> Rows:
    truth, bounds = _best(scenario)
    return [
        {
            "Bound": BOUNDS[split.id].label if split.id in BOUNDS else "True loss",
            "Best n": f"{split.n:,}",
            "Best m": f"{split.m:,}",
            "Value": number(split.value),
        }
        for split in (truth, *bounds)
    ]


BUDGET = View(
    draw=_draw,
    reading=_reading,
    subject=lambda scenario: (
        "Bounds on the loss on a new task, and its true value, when n tasks share at most "
        f"{exact(scenario.budget)} samples equally. The vertical line marks the lowest bound's "
        "split."
    ),
    notes=mixed_kinds,
    rows=_rows,
    controls=lambda scenario: ("budget", "delta"),
    needs=lambda scenario: point_jobs(competing(scenario), **splits(scenario)),
    stated=("delta", "c1", "c2", "alpha", "probs", "means", "prior", "concentration"),
)
