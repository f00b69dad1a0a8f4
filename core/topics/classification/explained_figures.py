"""The tabs that a run adds to the page."""

from collections.abc import Callable
from functools import partial

from ...bounds.pac_bayes import CATONI
from ...learning.progress import Progress
from ...scenario import Scenario
from ..model.view import ExplainedFigure, ExplainedFigures
from . import guarantee, sweep, table
from .parameters import TRAINING
from .results import Measured
from .training import training
from .words import certified_rows

TRAINING_TAB, FRESH_TAB = "Training", "Fresh tasks"


def explained_figures(report: Progress, scenario: Scenario) -> ExplainedFigures:
    measured: Measured = report.curves
    tabs: dict[str, Callable[[], ExplainedFigure]] = {}
    if trained := list(measured.trainings):
        chosen = report.result is not None and scenario.curves_of in trained
        method = scenario.curves_of if chosen else trained[-1]
        tabs[TRAINING_TAB] = partial(training, measured, method, scenario.curves_from == "floor")
    if measured.scenario.sweep:
        for measure, label in sweep.LABELS.items():
            if sweep.methods_with(measured, measure):
                tabs[label] = partial(sweep.swept, measured, measure)
    elif measured.rows:
        if any(row.trials[0].meta for row in measured.rows):
            tabs["Meta bound"] = partial(table.meta_bounds, measured)
        tabs["Test bound"] = partial(table.new_task_bounds, measured)
        if certified_rows(measured):
            tabs[FRESH_TAB] = partial(guarantee.against_tasks, measured, scenario.curves_of)
            tabs["Guarantee"] = partial(guarantee.guarantees, measured)
    return tabs


def deciding_names(scenario: Scenario, uploaded: bool) -> list[str]:
    """The parameters that decided a run's result."""
    unused = set() if CATONI.id in scenario.methods else {"c1", "c2"}
    if "maml" not in scenario.methods:
        unused |= {"inner_steps", "inner_rate"}
    if not scenario.sweep:
        return [name for name in TRAINING if name not in unused]
    points = [] if scenario.sweep.values else ["points"]
    unused.add(scenario.sweep.name)
    return ["sweep", *points, *(name for name in TRAINING if name not in unused)]
