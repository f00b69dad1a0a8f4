"""The exact losses, KL values and information terms of the rule-finding problem's learner.

There are G families of g rules, and each of the n tasks is one rule of the same hidden family. On
each of a task's m samples, every other rule errs with the chance ε, the "flaw". The meta-learner
picks evenly among the families that have a fitting (error-free) rule for every task, and the base
learner picks evenly among that family's fitting rules, or among all of them if none fits. Both
picks are an `Elimination` from `search`. `hardest_flaw` finds the ε at which the true loss is
greatest.
"""

from dataclasses import astuple, dataclass, replace
from functools import cached_property

import numpy as np

from ...bounds.quantities import Parts
from ...support.arrays import Floats
from ..problem import Points
from .search import Elimination, divergence, expectation, log_complement, log_one_minus

# A wrong family that fits a task more rarely than this does so with a single rule.
HARDLY_EVER = 1e-200


@dataclass(frozen=True)
class Learner:
    """The learner at many points at once, with one entry of each array for each point.

    A task-level quantity is the mean of its value in the right family and its value in a wrong one,
    weighted by the chance that the meta-learner picks each.
    """

    families: Floats
    rules: Floats
    flaw: Floats
    n: Floats
    m: Floats

    @classmethod
    def at(cls, points: Points) -> "Learner":
        """Return the learner at these points."""
        return cls(*(points[name] for name in ("families", "rules", "flaw", "n", "m")))

    @cached_property
    def rule_search(self) -> Elimination:
        """Return the base learner's search among the rules of the right family."""
        return Elimination(self.rules, log_one_minus(self.flaw), self.m)

    @cached_property
    def log_misfit(self) -> Floats:
        """Return ln(1 − q), where q is the chance that a wrong rule fits all m samples."""
        return log_complement(self.rule_search.log_survival)

    @cached_property
    def family_fits(self) -> Floats:
        """Return the chance that a wrong family has a rule that fits one task."""
        return np.asarray(-np.expm1(self.rules * self.log_misfit))

    @cached_property
    def family_search(self) -> Elimination:
        """Return the meta-learner's search among the families, in which each task is a trial."""
        return Elimination(self.families, log_complement(self.rules * self.log_misfit), self.n)

    @cached_property
    def wrong_family(self) -> Floats:
        """Return the chance that the meta-learner picks a wrong family."""
        return self.family_search.wrong()

    def truth(self) -> Parts:
        """Return the true loss, which is ε times the chance of picking a wrong rule.

        The training loss is 0. The environment level is the training loss on a new task, which is
        above 0 only in a wrong family where no rule fits. The task level is the rest.
        """
        wrong_rule, log_others_misfit = self.rule_search.wrong(), (self.rules - 1) * self.log_misfit
        return Parts(
            train_loss=np.zeros_like(self.flaw),
            environment=self.flaw * self.wrong_family * np.exp(log_others_misfit),
            task=self.flaw * self._mixed(wrong_rule, -np.expm1(log_others_misfit)),
            intermediates={
                "rule_fits": np.exp(self.rule_search.log_survival),
                "family_fits": self.family_fits,
                "wrong_family": self.wrong_family,
                "wrong_rule": wrong_rule,
            },
        )

    def alone_loss(self) -> Floats:
        """Return the true loss without earlier tasks, when the search is among all Gg rules."""
        return self.flaw * replace(self.rule_search, candidates=self.families * self.rules).wrong()

    def kl_task(self) -> Floats:
        """Return a training task's expected KL divergence of posterior from prior, in nats.

        A wrong family is only picked if it fits every training task, so its value is conditioned on
        at least one rule fitting.
        """
        given_a_fit = np.where(
            self.family_fits > HARDLY_EVER,
            self._narrowing() / np.maximum(self.family_fits, HARDLY_EVER),
            np.log(self.rules),
        )
        return self._mixed(self.rule_search.kl(), given_a_fit)

    def task_information(self, one_sample: bool) -> Floats:
        """Return what the picked rule reveals of a new task's samples, given the family, in nats.

        With `one_sample`, return what it reveals of a single one of them.
        """
        in_wrong_family = self._one_sample_narrowing() if one_sample else self._narrowing()
        return self._mixed(self.rule_search.information(one_sample), in_wrong_family)

    def test_loss(self) -> Floats:
        """Return the training tasks' mean leave-one-out loss, which is NaN at m = 1."""
        fewer = replace(self, m=np.maximum(self.m - 1, 1))
        right = (1 - self.flaw) * fewer.family_fits / np.maximum(self.family_fits, HARDLY_EVER)
        in_wrong_family = np.where(self.family_fits > HARDLY_EVER, np.maximum(1 - right, 0), 0)
        loss = self._mixed(self.flaw * fewer.rule_search.wrong(), in_wrong_family)
        return np.where(self.m > 1, loss, np.nan)

    def _mixed(self, in_right_family: Floats, in_wrong_family: Floats) -> Floats:
        """Return the mean of a quantity over the meta-learner's pick of a family."""
        return (1 - self.wrong_family) * in_right_family + self.wrong_family * in_wrong_family

    def _narrowing(self) -> Floats:
        """Return E ln(g/V), where V of a wrong family's rules fit a task. V = 0 counts as 0.

        This is the KL divergence of an even pick among those V rules from an even pick among all g.
        """
        return expectation(
            lambda fitting, rules: (fitting > 0) * np.log(rules / np.maximum(fitting, 1)),
            self.rules,
            self.rule_search.log_survival,
        )

    def _one_sample_narrowing(self) -> Floats:
        """Return the mutual information of the picked rule and one sample, in a wrong family.

        Without the sample, every rule is equally likely to be picked. So this is the mean KL
        divergence from that even pick, over the number of rules that are `right` on the sample.
        """

        def given_the_sample(right: Floats, rules: Floats, log_later_misfit: Floats) -> Floats:
            erring = (rules - right) / rules
            # A rule that errs on this sample is picked only if no rule fits all the samples.
            picked = np.exp(right * log_later_misfit) * erring
            return divergence(picked, erring) + divergence(1 - picked, right / rules)

        log_right = self.rule_search.log_pass
        later = log_complement((self.m - 1) * log_right)
        return expectation(given_the_sample, self.rules, log_right, later)


# The hardest ε is sought on the scale −ln q = −m ln(1 − ε), where q is the chance that a wrong rule
# fits all m samples. At the grid's far end, not one of 10¹² wrong rules fits.
_FIRST_GRID = np.linspace(0, 40, 321)
_PEAKS = 2  # The picks of a family and of a rule can each make one peak in the loss.
_CLOSER = np.linspace(-1, 1, 41)
_ROUNDS = 6  # Each round makes the range 20 times narrower.


def hardest_flaw(points: Points) -> Floats:
    """Return the ε at which the true loss is greatest, at each point.

    A small flaw costs little and a large one is soon found out, so the worst lies between. The
    highest peaks of a coarse grid are each refined, and the best of them is taken.
    """
    learner, rows = Learner.at(points), np.arange(len(points["m"]))
    coarse = _losses(learner, np.tile(_FIRST_GRID, (rows.size, 1)))
    is_peak = (coarse >= np.roll(coarse, 1, axis=1)) & (coarse >= np.roll(coarse, -1, axis=1))
    peaks = _FIRST_GRID[np.argsort(-coarse * is_peak, axis=1, kind="stable")[:, :_PEAKS]]
    peaks = np.column_stack([_climbed(learner, start) for start in peaks.T])
    best = peaks[rows, _losses(learner, peaks).argmax(axis=1)]
    return np.asarray(-np.expm1(-best / learner.m))


def _climbed(learner: Learner, best: Floats) -> Floats:
    """Return the value of −ln q at the peak of the loss near `best`, by ever finer grids."""
    reach = _FIRST_GRID[1]
    for _ in range(_ROUNDS):
        tried = np.maximum(best[:, None] + reach * _CLOSER, 0)
        best = tried[np.arange(best.size), _losses(learner, tried).argmax(axis=1)]
        reach *= _CLOSER[1] - _CLOSER[0]
    return best


def _losses(learner: Learner, tried: Floats) -> Floats:
    """Return the true loss at each value of −ln q in `tried`, which has a row for each point."""
    many = Learner(*(np.repeat(x, tried.shape[1]) for x in astuple(learner)))
    losses = replace(many, flaw=-np.expm1(-tried.ravel() / many.m)).truth().total
    return losses.reshape(tried.shape)
