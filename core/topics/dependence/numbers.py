"""This page's numbers for `table` and for lessons. The catalogue's own assume independence."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...analysis.evaluation import Results
from ...analysis.promises import Promise
from ...analysis.ranking import PartsAtPoint
from ...analysis.tables import ResultTable, columns_of, varied_in
from ...bounds.bound import Bound
from ...bounds.pac_bayes_entries import CHROMATIC, KL
from ...bounds.parameters import INPUTS
from ...bounds.quantities import Parts
from ...problems.bernoulli.environment import multi_task_levels
from ...problems.bernoulli.parameters import environment_of
from ...scenario import Scenario
from ..common.quotes import PARTS_QUOTED, Quote, formula_quotes
from ..common.worked import Worked, worked_from
from .costs import NO_TRUTH, costs
from .curves import LABELS
from .draws import DRAWS, draw_needs, failures


def dependence_table(scenario: Scenario, parts: bool) -> ResultTable:
    """Return the two bounds at each point, and the truth where the graph is one of blocks."""
    varied = varied_in(scenario)
    found = costs(scenario, None, **varied)
    x, true, own = found.inputs, found.true_loss, found.own_loss
    truth = Parts(x.train_loss, own - x.train_loss, true - own, exact_total=true)
    values = {name: getattr(x, name) for name in INPUTS} | varied
    results = Results(values, x, truth, {id: found.bounds[id] for id in scenario.bounds})
    notices = [] if scenario.graph == "blocks" else [NO_TRUTH]
    if x.chi_tasks.max() > 1 and KL.id in scenario.bounds:
        notices.append(f"{Promise.ASSUMES_INDEPENDENCE.value} ({KL.id}).")
    columns = columns_of(results, varied, parts)
    if parts:
        # Guan & Lu's task level comes from the flips alone, so blocks do not change it.
        alpha = varied.get("alpha", np.full_like(true, scenario.alpha))
        _, task = multi_task_levels(environment_of(scenario), x.n, x.m, alpha)
        columns["multi_task_loss"] = np.where(np.isnan(true), np.nan, x.train_loss + task)
    return ResultTable(columns, notices)


def _part(id: str, part: str, scenario: Scenario) -> float:
    return float(getattr(PartsAtPoint.of(costs(scenario).bounds[id]), part))


def _worked(bound: Bound, scenario: Scenario) -> Worked:
    found = costs(scenario)
    values = {name: getattr(found.inputs, name) for name in INPUTS}
    return worked_from(scenario, bound, Results(values, found.inputs, None, found.bounds))


def _failures(id: str, scenario: Scenario) -> float:
    return failures(scenario)[id]


_QUOTED: dict[str, Callable[[Scenario], float]] = {
    "chi": lambda scenario: costs(scenario).inputs.chi_tasks[0],
    "worth": lambda scenario: scenario.n / costs(scenario).inputs.chi_tasks[0],
    "train_loss": lambda scenario: costs(scenario).inputs.train_loss[0],
    "true": lambda scenario: costs(scenario).true_loss[0],
    **{id + end: partial(_part, id, part) for id in LABELS for end, part in PARTS_QUOTED.items()},
    "draws": lambda scenario: DRAWS,
}
QUOTES = {name: Quote(value, whole=True) for name, value in _QUOTED.items()} | {
    f"{id}.failures": Quote(partial(_failures, id), whole=True, needs=draw_needs) for id in LABELS
}
for _bound in (KL, CHROMATIC):
    QUOTES |= formula_quotes(_bound.id, partial(_worked, _bound))
