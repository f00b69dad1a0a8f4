"""Training sets, each with its posteriors' own true loss and KL values.

These depend only on how many families survive, and on how many of their rules fit each task, so
only those counts are drawn.
"""

from dataclasses import dataclass

import numpy as np

from ...support.arrays import Floats, Integers
from ...support.memo import memo
from ..problem import Draws
from .learner import HARDLY_EVER, Learner
from .search import Binomials

_ONE_BY_ONE = 100  # up to this many tasks are drawn singly, and more are tallied
# A tally over thousands of counts is slow. Evenly spaced ones give the same moments.
_TALLIED_PER_DEVIATION = 5
_NEGLIGIBLE = 1e-20  # a count's chance, when 10,000 draws hold at most 10¹⁴ tasks


@memo(size=32)
def simulate(
    families: int, rules: int, flaw: float, n: int, m: int, draws: int, seed: int
) -> Draws:
    learner = Learner(*np.array([[families], [rules], [flaw], [n], [m]], dtype=float))
    rng, log_fit = np.random.default_rng(seed), learner.rule_search.log_survival
    rivals = rng.binomial(families - 1, np.exp(learner.family_search.log_survival[0]), draws)
    kl_sum = _FittingRules(rules, log_fit, has_own=True).kl_sum(np.full(draws, n), rng)
    if learner.family_fits[0] > HARDLY_EVER:
        kl_sum += _FittingRules(rules, log_fit, has_own=False).kl_sum(n * rivals, rng)
    return Draws(
        true_loss=flaw * (learner.rule_search.wrong()[0] + rivals) / (1 + rivals),
        train_loss=np.zeros(draws),
        kl_env=np.log(families / (1 + rivals)),
        kl_task=kl_sum / (n * (1 + rivals)),
    )


@dataclass(frozen=True)
class _FittingRules:
    """How many rules of a surviving family fit a training task. At least one does."""

    rules: int
    log_fit: Floats
    has_own: bool  # whether the task's own rule is among them

    def kl_sum(self, tasks: Integers, rng: np.random.Generator) -> Floats:
        """For each draw, the sum of the KL values of so many tasks."""
        sums, few = np.zeros(tasks.size), tasks <= _ONE_BY_ONE
        kls, chances = self._law(np.inf)
        if kls.size == 1:
            return np.asarray(tasks * kls[0])
        owners = np.repeat(np.flatnonzero(few), tasks[few])
        sums += np.bincount(owners, rng.choice(kls, owners.size, p=chances), tasks.size)
        kls, chances = self._law(_TALLIED_PER_DEVIATION)
        sums[~few] = rng.multinomial(tasks[~few], chances) @ kls
        return sums

    def _law(self, per_deviation: float) -> tuple[Floats, Floats]:
        """One task's KL values and their chances. The likeliest come first, so that a tally runs
        out of tasks early."""
        law = Binomials.of(
            np.array([self.rules - self.has_own], float), self.log_fit, per_deviation
        )
        fitting = law.counts + self.has_own
        masses = np.where(fitting > 0, law.masses, 0)
        order = np.argsort(-masses, kind="stable")[: np.sum(masses > _NEGLIGIBLE * masses.sum())]
        return np.log(self.rules / fitting[order]), masses[order] / masses[order].sum()
