"""Random training sets of the rule-finding problem, each with its true loss and KL values.

There are `families` sets of `rules` classifiers each, and one hidden family holds the right rule of
all n tasks. Any other rule errs on each of a task's m samples with the chance `flaw`. A rule "fits"
a task if it makes no error, and a family "survives" if it has a fitting rule for every task. The
learner picks evenly among the survivors, and then among that family's fitting rules. The KL values
are the divergences of these two picks from uniform priors. The results depend only on how many
families survive and how many of their rules fit each task, so only those counts are drawn.
"""

from dataclasses import dataclass

import numpy as np

from ...support.arrays import Floats, Integers
from ...support.memo import memo
from ..problem import Draws
from .learner import HARDLY_EVER, Learner
from .search import Binomials

# Up to this many tasks are drawn singly. For more, one multinomial "tally" says how many tasks have
# each count of fitting rules.
_ONE_BY_ONE = 100
# A tally over thousands of possible counts is slow, so it keeps only about this many in each
# standard deviation. Evenly spaced counts have the same moments as all of them.
_TALLIED_PER_DEVIATION = 5
# A count with a smaller chance is dropped, since 10,000 draws hold at most 10¹⁴ tasks.
_NEGLIGIBLE = 1e-20


@memo(size=32)
def simulate(
    families: int, rules: int, flaw: float, n: int, m: int, draws: int, seed: int
) -> Draws:
    """Return the losses and KL values of `draws` training sets, drawn from this seed.

    A set's values are means over its surviving families: the hidden one, and the wrong ones
    that survive by luck, whose number is `rivals`.
    """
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
    """The distribution of how many rules of a surviving family fit a task. At least one does.

    Attributes:
        rules: The number of rules in the family.
        log_fit: The logarithm of the chance that a wrong rule fits all of a task's samples.
        has_own: Whether the task's own rule is in the family, as it is in the hidden one.
    """

    rules: int
    log_fit: Floats
    has_own: bool

    def kl_sum(self, tasks: Integers, rng: np.random.Generator) -> Floats:
        """Return, for each entry of `tasks`, the sum of that many tasks' random KL values."""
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
        """Return the KL values ln(rules/fitting rules) that a task can have, and their chances.

        The likeliest come first, because NumPy's multinomial stops as soon as it has placed every
        task. A wide distribution is thinned to about `per_deviation` values in each standard
        deviation.
        """
        law = Binomials.of(
            np.array([self.rules - self.has_own], float), self.log_fit, per_deviation
        )
        fitting = law.counts + self.has_own
        masses = np.where(fitting > 0, law.masses, 0)
        order = np.argsort(-masses, kind="stable")[: np.sum(masses > _NEGLIGIBLE * masses.sum())]
        return np.log(self.rules / fitting[order]), masses[order] / masses[order].sum()
