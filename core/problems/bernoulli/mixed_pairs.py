"""The task-level term of the CMI (conditional mutual information) bound, for coins.

A new task gets m pairs of samples, and a fair flip selects one of each pair for training. If d
pairs are "mixed", holding a 0 and a 1, the count of ones is a constant + Binomial(d, ½). The term
is the mean over d of that count's "leak": the information that the learner's prediction holds about
it, which `leak` computes. A large m has hundreds of likely d, but past the first few dozen the leak
is a smooth function of ln d. So it is computed at a few values of d, the "nodes", and a polynomial
gives the rest.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...support.arrays import Floats, Integers
from ...support.memo import memo
from .counts import count_law
from .environment import Environment
from .laws import binomial_laws
from .leak import leaks

# The mean leak may err by this many nats, times the chance that some pair is mixed.
_TOLERANCE = 1e-10
# Below this d, odd and even values leak too differently to lie on one curve.
_SMOOTH_FROM = 48
_NODES = 24
# This many nodes, the last ones, must all be predicted well by the nodes before them.
_CONFIRMATIONS = 5


@dataclass(frozen=True)
class MixedPairs:
    """The distribution of d, a task's number of mixed pairs, and a quick way to average over it.

    Attributes:
        counts: The values of d that are not negligible, in rising order.
        chances: The probability of each value.
        tolerance: The error that is allowed in the mean leak, in nats.
    """

    counts: Integers
    chances: Floats
    tolerance: float

    @cached_property
    def all_coins(self) -> tuple[Floats, Floats]:
        """Return the masses of Binomial(d, ½) for every d, and the error allowed in each leak.

        A rarer d may err more, since it adds less to the mean.
        """
        return _coin_laws(self.counts), self.tolerance / self.chances

    @cached_property
    def few_coins(self) -> tuple[Floats, Floats]:
        """Return the same two arrays as `all_coins`, for only the small d and then the nodes."""
        small, (nodes, terms) = self._small_count, self._newton_terms
        # A node's own error must stay well below the misses that are looked for.
        influences = np.append(self.chances[:small], 10 * np.abs(terms) @ self.chances[small:])
        counts = np.append(self.counts[:small], self.counts[small:][nodes])
        return _coin_laws(counts), self.tolerance / influences

    def mean_of_few(self, values: Floats) -> float | None:
        """Return the mean over every d, from the leaks of the rows of `few_coins`.

        The nodes are added to the polynomial one at a time. The result is None if any of the last
        few still moves it by the tolerance, since the polynomial cannot then be trusted.
        """
        small, (nodes, terms) = self._small_count, self._newton_terms
        chances, estimate, moves = self.chances[small:], np.zeros(terms.shape[1]), []
        for node, term, value in zip(nodes, terms, values[small:], strict=True):
            correction = (value - estimate[node]) * term
            estimate += correction
            moves.append(chances @ np.abs(correction))
        if not all(move < self.tolerance for move in moves[-_CONFIRMATIONS:]):
            return None
        return float(self.chances[:small] @ values[:small] + chances @ estimate)

    @cached_property
    def _small_count(self) -> int:
        """Return how many of the first values of d are computed and not interpolated.

        That is all of them if there are too few large values for the nodes to save any work.
        """
        small = int(np.searchsorted(self.counts, _SMOOTH_FROM))
        return small if self.counts.size - small > _NODES else self.counts.size

    @cached_property
    def _newton_terms(self) -> tuple[Integers, Floats]:
        """Return the nodes, as indices among the large d, and a polynomial in ln d for each.

        A node's polynomial is 1 there and 0 at the earlier nodes, as in Newton's interpolation, and
        is given by its values at every large d. Each node is placed where its polynomial times the
        chance is largest (weighted Leja points), which keeps the interpolation stable.
        """
        log_d, chances = np.log(self.counts[self._small_count :]), self.chances[self._small_count :]
        size = min(_NODES, log_d.size)
        nodes, terms, term = (
            np.zeros(size, dtype=int),
            np.zeros((size, log_d.size)),
            np.ones(log_d.size),
        )
        for place in range(size):
            nodes[place] = node = np.argmax(np.abs(term) * chances)
            terms[place] = term / term[node]
            term = terms[place] * (log_d - log_d[node])
        return nodes, terms


@memo(size=16)
def mixed_pairs(environment: Environment, m: int) -> MixedPairs:
    """Return the distribution of the number of mixed pairs among a random task's m pairs."""
    mu = environment.mu
    chances = environment.p @ binomial_laws(m, 2 * mu * (1 - mu), m + 1)
    any_mixed = float(chances[1:].sum())
    counts = np.flatnonzero(chances > 1e-13 * any_mixed)
    return MixedPairs(counts, chances[counts], _TOLERANCE * any_mixed)


def mean_leak(environment: Environment, n: int, m: int, alpha: float) -> float:
    """Return CMI's task-level term in nats, for n training tasks with m samples each.

    `alpha` is the weight of a task's own mean in its prediction. The leak is interpolated over d if
    that proves accurate, and is computed for every d if not.
    """
    pairs, count = mixed_pairs(environment, m), count_law(environment, m)
    mean = pairs.mean_of_few(leaks(*pairs.few_coins, count, n, alpha))
    if mean is None:
        return float(pairs.chances @ leaks(*pairs.all_coins, count, n, alpha))
    return mean


def _coin_laws(counts: Integers) -> Floats:
    """Return the masses of Binomial(d, ½), with a row for each d in `counts`."""
    return binomial_laws(counts, 0.5, counts.max() + 1)
