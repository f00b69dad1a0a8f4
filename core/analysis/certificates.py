"""The PAC-Bayes bounds for a table of training tasks, whose sample sizes may differ.

`score_certificates.py` does the same job for a table of test tasks.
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
    """Each chosen bound's value on a table, and the rule that gave that bound its m."""

    scenario: Scenario  # gives K, δ, C1, C2 and χ. Its own n, m, ê and k̄ are not used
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

    def at(id: str, **own: Floats | float) -> Parts:
        return evaluate(scenario.replace(bounds=[id]), **{**statistics, **own}).bounds[id]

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
