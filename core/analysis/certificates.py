"""The PAC-Bayes bounds for a user's table of training tasks, whose sample sizes may differ.

Each row of the table has a task's number of samples m, its training loss and its KL value. The
bounds' formulas assume one m for all n tasks, so each bound has a `SizeRule` that says what stands
in for it. A "certificate" is a bound's value that has a proof behind it. `score_certificates.py`
does the same job for a table of test tasks.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..bounds.bound import SizeRule
from ..bounds.pac_bayes import KL_INVERTED
from ..bounds.quantities import Parts
from ..readers.tasks import TaskTable
from ..scenario import Scenario, bounds_of
from ..support.arrays import Floats
from .evaluation import evaluate
from .promises import is_guaranteed


@dataclass(frozen=True)
class Certificates:
    """Each chosen bound's value on a table, and the rule that gave that bound its m.

    Attributes:
        scenario: The page's parameter values. They give δ, the meta-learner's KL value and the
            bounds' constants, but not the inputs in `statistics`.
        statistics: The inputs that come from the table, as `statistics_of` returns them.
        harmonic_m: The harmonic mean of the tasks' sizes.
        largest_m: The size of the largest task.
        rules: The rule that gave each bound its m, by the bound's id.
        bounds: Each bound's value, by its id.
    """

    scenario: Scenario
    statistics: Mapping[str, float]
    harmonic_m: float
    largest_m: float
    rules: Mapping[str, SizeRule]
    bounds: Mapping[str, Parts]

    @property
    def headline(self) -> str | None:
        """Return the id of the one certificate to quote, or None if no bound gives one.

        The choice must not depend on the bounds' values, or it would be hindsight. It is the
        inverted kl bound, which has no constant to tune, or else the first with a guarantee.
        """
        ids = [id for id in self.bounds if self.is_certificate(id)]
        return KL_INVERTED.id if KL_INVERTED.id in ids else next(iter(ids), None)

    def is_certificate(self, id: str) -> bool:
        """Return whether this bound applies to the table, and a proof stands behind it."""
        applies = not math.isnan(self.bounds[id].total[0])
        return applies and is_guaranteed(bounds_of(self.scenario)[id], self.scenario)


def statistics_of(tasks: TaskTable) -> dict[str, float]:
    """Return the bounds' inputs that the table gives. The means are not weighted by m."""
    return {
        "n": len(tasks.m),
        "m": int(tasks.m.min()),
        "train_loss": _mean(tasks.train_loss),
        "kl_task": _mean(tasks.kl),
    }


def certify(tasks: TaskTable, scenario: Scenario) -> Certificates:
    """Return the scenario's bounds. With equal sizes, these are the formulas at the means."""
    statistics, largest = statistics_of(tasks), float(tasks.m.max())
    equal = largest == statistics["m"]
    harmonic = largest if equal else 1 / _mean(1 / tasks.m)
    rules = {
        id: SizeRule.COMMON if equal else bounds_of(scenario)[id].size_rule
        for id in scenario.bounds
    }

    def at(id: str, **replaced: Floats | float) -> Parts:
        return evaluate(scenario.replace(bounds=[id]), **{**statistics, **replaced}).bounds[id]

    def bound(id: str) -> Parts:
        match rules[id]:
            case SizeRule.HARMONIC:
                return at(id, m=harmonic)
            case SizeRule.PER_TASK:
                each = at(id, m=tasks.m, kl_task=tasks.kl)
                task = np.array([_mean(each.task)])
                return Parts(each.train_loss[:1], each.environment[:1], task)
            case _:
                return at(id)

    bounds = {id: bound(id) for id in rules}
    return Certificates(scenario, statistics, harmonic, largest, rules, bounds)


def _mean(values: Floats) -> float:
    """Return the mean, summed exactly so that the order of the rows cannot change a digit."""
    return math.fsum(values.tolist()) / len(values)
