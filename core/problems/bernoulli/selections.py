"""One meta-supersample of Rezazadeh et al., its selections, and what the learner reveals of them.

A "meta-supersample" is a table of coin flips with 2n tasks (rows) and 2m samples (columns), from
which random bits select the training set. Slot i holds tasks i and i + n, and the bit R_i picks one
of them. Pair j holds samples j and j + m, and the bit S_ij picks one of them in both tasks of slot
i. The meta-learner's output U is the mean of the training set. The `/supersample` page draws all
this, and `propositions` averages over every such table.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product

import numpy as np

from ...support.arrays import Booleans, Floats, Integers
from .environment import Environment
from .laws import entropy

# Neither n nor m may be larger than this.
LARGEST_SIDE = 5


def draw_supersample(environment: Environment, n: int, m: int, seed: int) -> Integers:
    """Draw a table of 2n tasks by 2m samples, each task with a coin from the environment.

    The table is cut from the largest one, so its samples stay the same when n or m changes.
    """
    rng = np.random.default_rng(seed)
    means = rng.choice(environment.mu, size=(2, LARGEST_SIDE, 1, 1), p=environment.p)
    bits = rng.random((2, LARGEST_SIDE, 2, LARGEST_SIDE)) < means
    return bits[:, :n, :, :m].reshape(2 * n, 2 * m).astype(np.int64)


def all_picks(size: int) -> Integers:
    """Return every row of `size` bits, in counting order."""
    return np.array(list(product((0, 1), repeat=size)))


@dataclass(frozen=True)
class Selected:
    """A meta-supersample together with one choice of the selections.

    Attributes:
        samples: The table of zeros and ones, of the shape (2n, 2m).
        r: The bits R that pick the training tasks, of the shape (n,).
        s: The bits S that pick the samples, of the shape (n, m).
    """

    samples: Integers
    r: Integers
    s: Integers

    @property
    def n(self) -> int:
        """Return the number of training tasks."""
        return len(self.s)

    @property
    def m(self) -> int:
        """Return the number of training samples in each task."""
        return len(self.s[0])

    @property
    def training_tasks(self) -> Integers:
        """Return the row of the task that R picks in each slot."""
        return np.arange(self.n) + self.n * self.r

    @property
    def picked(self) -> Booleans:
        """Return a mask of the samples that S picks, in training and held-out tasks alike."""
        return np.tile(np.hstack([self.s == 0, self.s == 1]), (2, 1))

    @property
    def picked_samples(self) -> Integers:
        """Return the m samples that S picks in each of the 2n tasks, in the pairs' order."""
        columns = np.tile(np.arange(self.m) + self.m * self.s, (2, 1))
        return np.take_along_axis(self.samples, columns, axis=1)

    @property
    def training_set(self) -> Integers:
        """Return the picked samples of the training tasks, of the shape (n, m)."""
        return self.picked_samples[self.training_tasks]

    @property
    def total(self) -> int:
        """Return the number of ones in the training set."""
        return int(self.training_set.sum())

    @property
    def u(self) -> float:
        """Return the meta-learner's output U, the mean of the training set."""
        return self.total / (self.n * self.m)

    @property
    def task_means(self) -> Floats:
        """Return D, the mean of the picked samples, for each of the 2n tasks."""
        return np.asarray(self.picked_samples.mean(axis=1))

    def w(self, alpha: float) -> Floats:
        """Return the base learner's prediction W = αD + (1 − α)U for each of the 2n tasks."""
        return alpha * self.task_means + (1 - alpha) * self.u


@dataclass(frozen=True)
class Observer:
    """A record of what someone can infer about the selections, who sees the meta-supersample and U.

    All selections are equally likely beforehand. Afterwards, those that give the same U as the true
    ones, which are said to "fit" U, are equally likely, and the rest are ruled out.
    """

    selected: Selected

    @property
    def bits(self) -> int:
        """Return how many bits R and S have together."""
        return self.selected.n * (self.selected.m + 1)

    @cached_property
    def tallies(self) -> Integers:
        """Return how many selections give each total count of ones, from 0 to nm."""
        return self._tallies_of(self._counts)

    @property
    def fitting(self) -> int:
        """Return how many selections fit U."""
        return int(self.tallies[self.selected.total])

    @property
    def learned(self) -> float:
        """Return what U tells the observer, ln(all selections/those that fit), in nats.

        This is the information density of Eq. 20, and the KL divergence of the observer's posterior
        from the prior.
        """
        return math.log(2**self.bits / self.fitting)

    @property
    def information(self) -> float:
        """Return the mean of `learned` over all selections: U's entropy given this table."""
        return max(0.0, float(entropy(self.tallies / 2**self.bits)))

    @cached_property
    def training_chances(self) -> Floats:
        """Return each sample's chance of being in the training set, given U."""
        n, m, picks = self.selected.n, self.selected.m, self._picks
        chances = np.zeros((2 * n, 2 * m))
        for slot, counts in enumerate(self._counts):
            others = self._tallies_of(np.delete(self._counts, slot, axis=0))
            # A pick in this slot counts once for each way that the other slots complete the total.
            weights = _tallies_at(others, self.selected.total - counts)
            rows, columns = slot + n * picks[:, :1], np.arange(m) + m * picks[:, 1:]
            np.add.at(chances, (rows, columns), weights[:, None])
        return chances / self.fitting

    def selections(self) -> Iterator[Selected]:
        """Yield the selections that fit U, one at a time, since there can be many millions."""
        later = [self._tallies_of(self._counts[slot + 1 :]) for slot in range(self.selected.n)]

        def completions(slot: int, left: int) -> Iterator[list[int]]:
            """Yield each list of picks, from `slot` onwards, that gives exactly `left` ones."""
            if slot == self.selected.n:
                yield []
                return
            counts = self._counts[slot]
            for pick in np.flatnonzero(_tallies_at(later[slot], left - counts)).tolist():
                yield from ([pick, *rest] for rest in completions(slot + 1, left - counts[pick]))

        for chosen in completions(0, self.selected.total):
            picks = self._picks[chosen]
            yield Selected(self.selected.samples, picks[:, 0], picks[:, 1:])

    @cached_property
    def _picks(self) -> Integers:
        """Return every choice for one slot, as a row that holds R_i and then the m bits S_i."""
        return all_picks(self.selected.m + 1)

    @cached_property
    def _counts(self) -> Integers:
        """Return the number of ones that each slot (row) gives under each of `_picks` (column)."""
        n, m, picks = self.selected.n, self.selected.m, self._picks
        rows = np.arange(n)[:, None, None] + n * picks[:, :1]
        return np.asarray(self.selected.samples[rows, np.arange(m) + m * picks[:, 1:]].sum(axis=2))

    def _tallies_of(self, slots: Integers) -> Integers:
        """Return how many selections give each total, for these rows of `_counts` alone."""
        laws = (np.bincount(counts, minlength=self.selected.m + 1) for counts in slots)
        return reduce(np.convolve, laws, np.ones(1, dtype=np.int64))


def _tallies_at(tallies: Integers, totals: Integers) -> Integers:
    """Return the tally of each total, or 0 for a total that is out of range."""
    inside = (totals >= 0) & (totals < tallies.size)
    return np.where(inside, tallies.take(totals, mode="clip"), 0)
