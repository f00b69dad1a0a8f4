"""Propositions 1 and 2 of Rezazadeh et al., computed exactly for a few small coin tasks.

A "meta-supersample" has n "slots" of two tasks, and each task has m pairs of samples. In slot i,
the random bit R_i selects the training task, and the m bits S_i select one sample of each pair. U
is the mean of the selected training samples, and a task with the sample mean D is predicted by W =
αD + (1 − α)U. Each proposition says that E exp(λΔ − λ²/(2·size) − ı) ≤ 1 for every λ. Δ is a test
loss minus a training loss, and the information density ı is the log ratio of the output's
probability with and without knowing the selections. The mean covers every meta-supersample.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from ...support.arrays import Floats, Integers
from ...support.memo import memo
from .environment import Environment
from .information import Point
from .laws import entropy
from .parameters import ALPHA_UNITS
from .selections import all_picks

# The product n·m may be at most this, because the number of cases to sum grows exponentially.
MOST_SAMPLES = 10


@dataclass(frozen=True)
class Inequality:
    """One proposition, reduced to the numbers from which its left-hand side follows at any λ.

    Attributes:
        size: m for the task level (Proposition 1), and n for the environment level (Proposition 2).
        gaps: The values that Δ can take.
        weights: For each of those values, its probability times the mean of exp(−ı) given it.
        mean_gap: E Δ.
        information: E ı, which is a conditional mutual information, in nats.
    """

    size: int
    gaps: Floats
    weights: Floats
    mean_gap: float
    information: float

    def expectation(self, lambdas: Floats) -> Floats:
        """Return the left-hand side, E exp(λΔ − λ²/(2·size) − ı), at each λ."""
        moments = np.exp(np.outer(lambdas, self.gaps)) @ self.weights
        return np.asarray(moments * np.exp(-(lambdas**2) / (2 * self.size)))

    def after_jensen(self, lambdas: Floats) -> Floats:
        """Return the left-hand side with the mean moved into the exponent (Eq. 24 or 25)."""
        return np.exp(lambdas * self.mean_gap - lambdas**2 / (2 * self.size) - self.information)

    @property
    def peak(self) -> float:
        """Return the highest left-hand side on a fine grid of λ.

        Since |Δ| ≤ 1, every term falls beyond |λ| = size, so the grid ends there.
        """
        return float(self.expectation(np.linspace(-self.size, self.size, 2001)).max())

    @property
    def gap_bound(self) -> float:
        """Return the largest E Δ that keeps `after_jensen` at most 1: a term of Theorem 1."""
        return math.sqrt(2 * self.information / self.size)


@memo(size=256)
def proposition_1(point: Point) -> Inequality:
    """Return the task-level inequality for this environment, n, m and α.

    W learns from the samples that S_i selects in the slot's held-out task, and is tested on that
    task's other samples. As in Eq. 16, ı is conditioned on the whole meta-supersample and R_i. S_i
    then also moves U, through the training task of the same slot.
    """
    environment, n, m, alpha = point
    numerator = round(alpha * ALPHA_UNITS)
    # At α = 1, W ignores the other slots. Otherwise each of their totals gives its own W.
    laws, law_chances = _total_laws(environment, 0 if numerator == ALPHA_UNITS else n - 1, m)
    possible, mean_law = law_chances[:, None] * (laws > 0), law_chances @ laws
    totals, others_entropy = np.arange(laws.shape[1]), law_chances @ entropy(laws)
    gaps, weights, mean_gap, information = [], [], 0.0, 0.0
    for chance, (trained, held_out) in zip(*_slots(environment, m), strict=True):
        # W is coded as the integer nm·10⁶·W, so that equal values compare exactly. There is a row
        # for each selection, and a column for each total of the other slots.
        codes = numerator * n * held_out[:, None] + (ALPHA_UNITS - numerator) * (
            trained[:, None] + totals
        )
        values, which = np.unique(codes, return_inverse=True)
        which = which.reshape(codes.shape)
        total_to_output = np.zeros((totals.size, values.size))
        np.add.at(total_to_output, (totals, which), 1 / 2**m)
        # Each row is W's distribution, given one meta-supersample and R_i.
        outputs = laws @ total_to_output
        gap = (1 - 2 * codes / (n * m * ALPHA_UNITS)) * (held_out[::-1] - held_out)[:, None] / m
        gaps.append(gap.ravel())
        weights.append(chance / 2**m * (possible.T @ outputs)[totals, which].ravel())
        mean_gap += chance * float(gap.mean(axis=0) @ mean_law)
        information += chance * float(law_chances @ entropy(outputs) - others_entropy)
    return _inequality(m, np.concatenate(gaps), np.concatenate(weights), mean_gap, information)


@memo(size=256)
def proposition_2(point: Point) -> Inequality:
    """Return the environment-level inequality for this environment, n, m and α.

    Δ is Eq. 17: U's training loss on the data of the opposite selections, in which every bit is
    flipped, minus its loss on the data that were selected. U is a function of the selections, so
    exp(−ı) is the chance that a second draw of them gives the same total of ones. With that second
    draw included, the slots are independent, so their joint distribution is a convolution.
    """
    environment, n, m, alpha = point
    slot = _slot_with_second_draw(environment, m)
    # The four axes are the totals under the chosen, the second and the opposite selections, and the
    # opposite minus the chosen Σ count². The last axis starts at −nm².
    law: Floats = np.ones((1, 1, 1, 1))
    for _ in range(n):
        grown = np.zeros(np.add(law.shape, (m, m, m, 2 * m**2)))
        for chosen, second, opposite in np.argwhere(slot):
            starts = (chosen, second, opposite, m**2 + opposite**2 - chosen**2)
            place = tuple(slice(i, i + size) for i, size in zip(starts, law.shape, strict=True))
            grown[place] += slot[chosen, second, opposite] * law
        law = grown
    chances = law.sum(axis=1)
    chosen, opposite, squares = np.indices(chances.shape)
    mean_change, square_change = (opposite - chosen) / (n * m), (squares - n * m**2) / (n * m**2)
    gaps = (
        (1 - alpha) ** 2 * (square_change - 2 * chosen / (n * m) * mean_change)
        + mean_change
        - square_change
    )
    laws, law_chances = _total_laws(environment, n, m)
    # The diagonal keeps the cases in which the second draw gives the same total as the first.
    weights, information = np.einsum("ttoq->toq", law), float(law_chances @ entropy(laws))
    return _inequality(n, gaps.ravel(), weights.ravel(), float(np.sum(chances * gaps)), information)


def _inequality(
    size: int, gaps: Floats, weights: Floats, mean_gap: float, information: float
) -> Inequality:
    """Return the `Inequality`, with equal gaps merged and gaps of weight 0 left out."""
    values, which = np.unique(gaps[weights > 0], return_inverse=True)
    merged = np.bincount(which, weights[weights > 0]).astype(float)
    return Inequality(size, values, merged, mean_gap, max(0.0, information))


@memo(size=16)
def _slots(environment: Environment, m: int) -> tuple[Floats, Integers]:
    """Return the chance of every kind of slot, and its two tasks' counts of ones under every S_i.

    The counts have the shape (kinds, 2, 2^m), and reversing the last axis gives the counts of the
    opposite selections. Two slots are of one kind if they differ only in the order of their pairs,
    or by swapping the two samples of a pair in both tasks at once.
    """
    # A column is the four samples of one pair in both tasks, indexed by task and by side.
    columns = all_picks(4).reshape(-1, 2, 2)
    # A column and its mirror image are counted together, under whichever sorts first.
    forms = Counter(min(str(column.tolist()), str(column[:, ::-1].tolist())) for column in columns)
    repeats = np.array([forms[str(column.tolist())] for column in columns])
    kinds = list(combinations_with_replacement(np.flatnonzero(repeats).tolist(), m))
    orders = [
        math.factorial(m) // math.prod(map(math.factorial, Counter(kind).values()))
        for kind in kinds
    ]
    # The axes are the kind, the pair, the task and the side.
    bits = columns[np.array(kinds)]
    ones = np.arange(2 * m + 1)[:, None]
    row_chances = (environment.mu**ones * (1 - environment.mu) ** (2 * m - ones)) @ environment.p
    chances = orders * repeats[np.array(kinds)].prod(axis=1)
    chances = chances * row_chances[bits.sum(axis=(1, 3))].prod(axis=1)
    counts = bits.transpose(0, 2, 1, 3)[:, :, np.arange(m), all_picks(m)].sum(axis=3)
    return chances[chances > 0], counts[chances > 0]


def _slot_tallies(counts: Integers, m: int) -> Integers:
    """Return, for each kind of slot, how many selections (R_i, S_i) give 0, 1, …, m ones."""
    return np.asarray((counts[..., None] == np.arange(m + 1)).sum(axis=(1, 2)))


def _slot_with_second_draw(environment: Environment, m: int) -> Floats:
    """Return the joint distribution of three counts of ones from one random slot.

    The axes are the count under the chosen selections, under an independent second draw of them,
    and under the opposite of the chosen ones.
    """
    chances, counts = _slots(environment, m)
    chosen = counts.reshape(len(counts), -1, 1) == np.arange(m + 1)
    second = _slot_tallies(counts, m) / 4 ** (m + 1)
    # Reversing the list of all selections flips every bit, R_i included.
    pairs = chosen.transpose(0, 2, 1).astype(float) @ chosen[:, ::-1]
    return np.asarray(np.einsum("k,kac,kb->abc", chances, pairs, second))


@memo(size=16)
def _total_laws(environment: Environment, slots: int, m: int) -> tuple[Floats, Floats]:
    """Return every distribution that the total of these slots can have, and the chance of each.

    Once the slots' samples are fixed, the total count of ones is random only through the
    selections. Each row of the first array is its distribution for some samples.
    """
    if slots == 0:
        return np.ones((1, 1)), np.ones(1)
    chances, counts = _slots(environment, m)
    last, last_chances = _distinct(_slot_tallies(counts, m) / 2 ** (m + 1), chances)
    before, before_chances = _total_laws(environment, slots - 1, m)
    laws = np.zeros((len(before), len(last), slots * m + 1))
    for count in range(m + 1):
        laws[:, :, count : count + before.shape[1]] += before[:, None] * last[:, count, None]
    return _distinct(
        laws.reshape(-1, slots * m + 1), np.outer(before_chances, last_chances).ravel()
    )


def _distinct(laws: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """Return the distinct rows of `laws`, and the sum of the chances of each.

    The masses are fractions over a power of 2, so equal rows compare exactly.
    """
    # Rows that are viewed as bytes sort far quicker than with `np.unique(axis=0)`.
    rows = laws.view(f"V{laws.strides[0]}").ravel()
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    return laws[first], np.bincount(which, chances).astype(float)
