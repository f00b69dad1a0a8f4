"""A scenario's numbers as a table, one row a point.

The true gap's two parts, in the split that belongs to each bound.

Every bound reaches the loss on a new task from the training loss in two steps, but the two papers
pass through different losses on the way. Information bounds follow Rezazadeh et al., and pass
through the training loss on a new task. PAC-Bayes and hold-out bounds follow Guan & Lu, and pass
through the multi-task loss, which is the true loss on the n training tasks. The whole gap is the
same, but a bound's part can only be compared with the true part of its own split.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from ..bounds.bound import Bound
from ..bounds.parameters import KL_VALUES
from ..bounds.quantities import Parts
from ..scenario import Scenario, bounds_of, posed_problem
from ..support.arrays import Floats
from .evaluation import Results, evaluate, points_of, sweep_values
from .promises import no_guarantees


class Split(Enum):
    """A way to divide the gap into an environment level and a task level."""

    INFORMATION = "information"
    PAC_BAYES = "PAC-Bayes"

    def id_of(self, quantity: str) -> str:
        """Return the id of a true quantity in this split, which heads its column in a CSV."""
        return quantity if self is Split.INFORMATION else f"{quantity}_multi_task"


def split_of(bound: Bound) -> Split:
    """Return the split that a bound's two parts follow, judged by the terms that it requires.

    An information term belongs to the law of all training sets, whereas KL values and hold-out
    scores belong to one set. This rule also places a user's bound, which has no family.
    """
    uses_information = any(not term.per_draw for term in bound.requires)
    return Split.INFORMATION if uses_information else Split.PAC_BAYES


def splits_among(scenario: Scenario, ids: Iterable[str]) -> set[Split]:
    """Return the splits that these bounds follow."""
    return {split_of(bounds_of(scenario)[id]) for id in ids}


def multi_task_truth(scenario: Scenario, results: Results) -> Parts | None:
    """Return the truth in Guan & Lu's split, or None if the problem does not know that split."""
    if not results.truth:
        return None
    points = {**points_of(scenario), **results.values}
    return posed_problem(scenario).multi_task_split(points, results.truth)


def true_parts(scenario: Scenario, results: Results) -> dict[Split, Parts]:
    """Return the truth in each split that a figure of these results shows.

    Every problem gives the information split. The PAC-Bayes split is added if one of the bounds
    follows it and the problem knows it.
    """
    found = {Split.INFORMATION: results.truth}
    if Split.PAC_BAYES in splits_among(scenario, results.bounds):
        found[Split.PAC_BAYES] = multi_task_truth(scenario, results)
    return {split: parts for split, parts in found.items() if parts}


def true_label(name: str, split: Split, scenario: Scenario) -> str:
    """Return the label of a true quantity, which names its split wherever two could be confused."""
    is_plain = Split.PAC_BAYES not in splits_among(scenario, scenario.bounds)
    return name if is_plain else f"{name} ({split.value} split)"


@dataclass(frozen=True)
class ResultTable:
    columns: Mapping[str, Any]
    notices: Sequence[str] = ()  # about columns that are no guarantee


def varied_in(scenario: Scenario) -> dict[str, Floats]:
    """The swept parameter's values by its name, or nothing without a sweep."""
    return {scenario.sweep.name: sweep_values(scenario, False)} if scenario.get("sweep") else {}


def bounds_table(scenario: Scenario, parts: bool) -> ResultTable:
    """Return the catalogue's bounds, and the truth if there is a problem.

    With `parts`, the last column is the multi-task loss, if the problem knows it.
    """
    varied = varied_in(scenario)
    results = evaluate(scenario, **varied)
    columns = columns_of(results, varied, parts)
    if parts and (truth := multi_task_truth(scenario, results)):
        columns["multi_task_loss"] = truth.train_loss + truth.task
    return ResultTable(columns, no_guarantees(scenario))


def columns_of(results: Results, varied: Collection[str], parts: bool) -> dict[str, Any]:
    """`parts` adds each bound's `_env_part` and `_task_part`."""
    statistics = ("train_loss", *KL_VALUES)
    columns: dict[str, Any] = {name: results.values[name].astype(np.int64) for name in ("n", "m")}
    columns |= {k: results.values[k] for k in varied if k not in ("n", "m", *statistics)}
    if results.truth:
        columns["true_loss"] = results.truth.total
    columns |= {name: results.values[name] for name in statistics}
    columns |= {id: bound.total for id, bound in results.bounds.items()}
    for id, bound in results.bounds.items():
        if bound.standard_error is not None:
            columns[f"{id}_se"] = bound.standard_error
    if results.truth and results.truth.standard_error is not None:
        errors = {"true_loss": results.truth.standard_error, **results.errors}
        errors["true_gap"] = results.truth.intermediates["gap_se"]
        columns |= {f"{name}_se": error for name, error in errors.items()}
    if parts:
        truth = {"true": results.truth} if results.truth else {}
        for id, split in (truth | dict(results.bounds)).items():
            columns |= {f"{id}_env_part": split.environment, f"{id}_task_part": split.task}
    return columns | {yardstick.column: loss for yardstick, loss in results.yardsticks.items()}
