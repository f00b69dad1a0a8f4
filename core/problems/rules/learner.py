"""The learner's exact losses, KL values and information terms, at many points at once.

The flaw at which the true loss is greatest. A small one costs little, and a large one shows.
"""

from dataclasses import astuple, dataclass, replace
from functools import cached_property

import numpy as np

from ...bounds.quantities import Parts
from ...support.arrays import Floats
from ..problem import Points
from .search import Elimination, divergence, expectation, log_complement, log_of_sparing

# A wrong family that fits a task more rarely than this does so with a single rule.
HARDLY_EVER = 1e-200


@dataclass(frozen=True)
class Learner:
    """A task-level quantity is the mean of its values in the right family and in a wrong one."""

    families: Floats
    rules: Floats
    flaw: Floats
    n: Floats
    m: Floats

    @classmethod
    def at(cls, points: Points) -> "Learner":
        return cls(*(points[name] for name in ("families", "rules", "flaw", "n", "m")))

    @cached_property
    def rule_search(self) -> Elimination:
        """The base learner's, in the right family."""
        return Elimination(self.rules, log_of_sparing(self.flaw), self.m)

    @cached_property
    def log_misfit(self) -> Floats:
        """ln(1 − q), where q is the chance that a wrong rule fits all m samples."""
        return log_complement(self.rule_search.log_survival)

    @cached_property
    def family_fits(self) -> Floats:
        """s, the chance that a wrong family has a rule that fits one task."""
        return np.asarray(-np.expm1(self.rules * self.log_misfit))

    @cached_property
    def family_search(self) -> Elimination:
        return Elimination(self.families, log_complement(self.rules * self.log_misfit), self.n)

    @cached_property
    def wrong_family(self) -> Floats:
        return self.family_search.wrong()

    def truth(self) -> Parts:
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
        """Without earlier tasks, the search is among the rules of all families."""
        return self.flaw * replace(self.rule_search, candidates=self.families * self.rules).wrong()

    def kl_task(self) -> Floats:
        """A family that was picked fits every training task."""
        given_a_fit = np.where(
            self.family_fits > HARDLY_EVER,
            self._narrowing() / np.maximum(self.family_fits, HARDLY_EVER),
            np.log(self.rules),
        )
        return self._mixed(self.rule_search.kl(), given_a_fit)

    def task_information(self, one_sample: bool) -> Floats:
        """What the picked rule reveals of a new task's samples, or of one, given the family."""
        in_wrong_family = self._one_sample_narrowing() if one_sample else self._narrowing()
        return self._mixed(self.rule_search.information(one_sample), in_wrong_family)

    def test_loss(self) -> Floats:
        """The training tasks' leave-one-out loss. It is NaN at m = 1."""
        fewer = replace(self, m=np.maximum(self.m - 1, 1))
        right = (1 - self.flaw) * fewer.family_fits / np.maximum(self.family_fits, HARDLY_EVER)
        in_wrong_family = np.where(self.family_fits > HARDLY_EVER, np.maximum(1 - right, 0), 0)
        loss = self._mixed(self.flaw * fewer.rule_search.wrong(), in_wrong_family)
        return np.where(self.m > 1, loss, np.nan)

    def _mixed(self, in_right_family: Floats, in_wrong_family: Floats) -> Floats:
        return (1 - self.wrong_family) * in_right_family + self.wrong_family * in_wrong_family

    def _narrowing(self) -> Floats:
        """E ln(g/V) over the V rules of a wrong family that fit, counting 0 where none does."""
        return expectation(
            lambda fitting, rules: (fitting > 0) * np.log(rules / np.maximum(fitting, 1)),
            self.rules,
            self.rule_search.log_survival,
        )

    def _one_sample_narrowing(self) -> Floats:
        """I(pick; one sample) in a wrong family, where the pick alone is uniform."""

        def given_the_sample(right: Floats, rules: Floats, log_later_misfit: Floats) -> Floats:
            erring = (rules - right) / rules
            # A rule that errs on this sample is picked only if no rule fits all the samples.
            picked = np.exp(right * log_later_misfit) * erring
            return divergence(picked, erring) + divergence(1 - picked, right / rules)

        log_right = self.rule_search.log_pass
        later = log_complement((self.m - 1) * log_right)
        return expectation(given_the_sample, self.rules, log_right, later)


# The search is over −ln q = −m ln(1 − ε). At its far end, not one of 10¹² wrong rules fits.
_FIRST_GRID = np.linspace(0, 40, 321)
_PEAKS = 2  # each level can make one
_CLOSER = np.linspace(-1, 1, 41)
_ROUNDS = 6  # each narrows the range 20 times


def hardest_flaw(points: Points) -> Floats:
    """By grids that close in on each peak of a first one."""
    learner, rows = Learner.at(points), np.arange(len(points["m"]))
    coarse = _losses(learner, np.tile(_FIRST_GRID, (rows.size, 1)))
    is_peak = (coarse >= np.roll(coarse, 1, axis=1)) & (coarse >= np.roll(coarse, -1, axis=1))
    peaks = _FIRST_GRID[np.argsort(-coarse * is_peak, axis=1, kind="stable")[:, :_PEAKS]]
    peaks = np.column_stack([_climbed(learner, start) for start in peaks.T])
    best = peaks[rows, _losses(learner, peaks).argmax(axis=1)]
    return np.asarray(-np.expm1(-best / learner.m))


def _climbed(learner: Learner, best: Floats) -> Floats:
    reach = _FIRST_GRID[1]
    for _ in range(_ROUNDS):
        tried = np.maximum(best[:, None] + reach * _CLOSER, 0)
        best = tried[np.arange(best.size), _losses(learner, tried).argmax(axis=1)]
        reach *= _CLOSER[1] - _CLOSER[0]
    return best


def _losses(learner: Learner, tried: Floats) -> Floats:
    """`tried` has a row of values of −ln q for each of the learner's points."""
    many = Learner(*(np.repeat(x, tried.shape[1]) for x in astuple(learner)))
    losses = replace(many, flaw=-np.expm1(-tried.ravel() / many.m)).truth().total
    return losses.reshape(tried.shape)
