"""Random training sets of the coin problem, and the leave-one-out scores of their tasks.

A task is a coin, and D is the mean of its m flips. U is the mean of all flips of the n training
tasks, and a task is predicted by αD + (1 − α)U with squared loss. A task's "score", which the
hold-out bounds use, is its loss when each flip is predicted from U and the task's other flips.
`simulate` draws training sets, and the last functions give the scores' exact moments. These use
μ̄, the mean of the coins' means, s, their variance, and v, the mean variance of a flip.
"""

import math

import numpy as np

from ...bounds.quantities import TEST_LOSS_TERM, TEST_VARIANCE_TERM
from ...support.arrays import Floats, Integers
from ...support.memo import memo
from ..problem import Draws
from .counts import count_law
from .environment import Environment
from .information import Point
from .priors import learned_surprise

_BATCH_COUNTS = 2**19  # The tallies of one batch have this many entries, to limit memory.


@memo(size=32)
def simulate(point: Point, prior: str, concentration: float, draws: int, seed: int) -> Draws:
    """Return the losses, KL values and scores of `draws` training sets, drawn from this seed.

    The learner depends only on how many tasks had each count of ones, so only that "tally" is
    drawn. `prior` and `concentration` choose the priors of the KL values, as `priors` explains.
    """
    environment, n, m, alpha = point
    law, rng = count_law(environment, m), np.random.default_rng(seed)
    counts, chances = _possible_counts(environment, m)
    batch = _BATCH_COUNTS // counts.size
    columns = []
    for start in range(0, draws, batch):
        tallies = rng.multinomial(n, chances, size=min(batch, draws - start))
        kl_task = _mean_kl_task(point, prior, concentration, counts, tallies)
        scores = _score_moments(point, counts, tallies)
        columns.append((tallies @ counts, tallies @ counts**2, kl_task, *scores))
    total, squares, kl_task, test_loss, test_variance = map(
        np.concatenate, zip(*columns, strict=True)
    )
    # Integers keep these two differences exact.
    between = (n * squares - total**2) / (n * m) ** 2
    within = (m * total - squares) / (n * m**2)
    return Draws(
        true_loss=environment.true_loss(m, alpha, (total / (n * m) - environment.mean) ** 2),
        train_loss=(1 - alpha) ** 2 * between + within,
        kl_env=law.total_surprise(n, total)
        if prior == "oracle"
        else np.full(draws, math.log(n * m + 1)),
        kl_task=kl_task,
        terms={TEST_LOSS_TERM: test_loss, TEST_VARIANCE_TERM: test_variance},
    )


def first_tally(environment: Environment, n: int, m: int, seed: int) -> tuple[Integers, Integers]:
    """Return each possible count of ones, and how many tasks have it in `simulate`'s first set."""
    counts, chances = _possible_counts(environment, m)
    return counts, np.random.default_rng(seed).multinomial(n, chances)


def _possible_counts(environment: Environment, m: int) -> tuple[Integers, Floats]:
    """Return the counts of ones that a task of m flips can have, and the chance of each."""
    masses = count_law(environment, m).masses
    counts = np.flatnonzero(masses)
    return counts, masses[counts] / masses.sum()


def _score_moments(point: Point, counts: np.ndarray, tallies: np.ndarray) -> tuple[Floats, Floats]:
    """Return the mean and the variance of each training set's n scores.

    `tallies[i, j]` is the number of tasks in training set i that have `counts[j]` ones.
    """
    _, n, m, alpha = point
    draw, column = np.nonzero(tallies)
    shares = tallies[draw, column] / n
    scores = score(counts[column] / m, (tallies @ counts)[draw] / (n * m), m, alpha)
    mean = np.bincount(draw, shares * scores)
    return np.asarray(mean), np.asarray(np.bincount(draw, shares * (scores - mean[draw]) ** 2))


def _mean_kl_task(
    point: Point, prior: str, concentration: float, counts: np.ndarray, tallies: np.ndarray
) -> Floats:
    """Return the mean KL value of each training set's tasks, for tallies as in `_score_moments`."""
    environment, n, m, alpha = point
    if alpha == 0 or prior == "uniform":
        return np.full(len(tallies), math.log(m + 1) if alpha else 0.0)
    if prior == "oracle":
        return np.asarray(
            np.maximum(tallies @ -np.log(count_law(environment, m).masses[counts]) / n, 0)
        )
    draw, column = np.nonzero(tallies)
    ones = counts[column].astype(float)
    surprise = learned_surprise(ones, (tallies @ counts)[draw] - ones, n, m, concentration)
    return np.asarray(np.maximum(np.bincount(draw, tallies[draw, column] * surprise) / n, 0))


def score(d: Floats, u: Floats, m: int, alpha: float) -> Floats:
    """Return a task's score, (1 − α)²(U − D)² + r²D(1 − D), where r = 1 + α/(m − 1).

    It is NaN at m = 1, where no flip is left to learn from.
    """
    return np.asarray((1 - alpha) ** 2 * (u - d) ** 2 + _stretch(m, alpha) * d * (1 - d))


def expected_score(environment: Environment, n: Floats, m: Floats, alpha: Floats) -> Floats:
    """Return the mean of a task's score over training sets."""
    s, v = environment.between_variance, environment.within_variance
    return (1 - alpha) ** 2 * (s + v / m) * (1 - 1 / n) + _stretch(m, alpha) * v * (1 - 1 / m)


def score_variance(environment: Environment, n: Floats, m: Floats, alpha: Floats) -> Floats:
    """Return the variance of one task's score over training sets.

    With d = D − μ̄, U − D is Z − (1 − 1/n)d, where Z, from the other tasks, is independent of d.
    So the score is a constant and three uncorrelated terms: one in d, one in Z², and one in dZ.
    """
    second, third, fourth = _central_moments(environment, m)
    others, shrink, stretch = 1 - 1 / n, (1 - alpha) ** 2, _stretch(m, alpha)
    square, slope = shrink * others**2 - stretch, stretch * (1 - 2 * environment.mean)
    term_in_d = square**2 * (fourth - second**2) + 2 * square * slope * third + slope**2 * second
    z_variance = others * second / n
    z_squared = 2 * z_variance**2 + others * (fourth - 3 * second**2) / n**3
    return np.maximum(term_in_d + shrink**2 * (z_squared + 4 * others**2 * second * z_variance), 0)


def _stretch(m: Floats | int, alpha: Floats | float) -> Floats:
    """Return r² = (1 + α/(m − 1))², by which leaving a flip out raises the loss within a task."""
    return (1 + alpha / np.where(m > 1, m - 1, np.nan)) ** 2


def _central_moments(environment: Environment, m: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the second, third and fourth central moments of D, for a random coin."""
    p, mu = environment.p, environment.mu
    shift, v = mu - environment.mean, mu * (1 - mu)
    skew = v * (1 - 2 * mu)
    second = p @ shift**2 + p @ v / m
    third = p @ shift**3 + 3 * p @ (shift * v) / m + p @ skew / m**2
    fourth = (
        p @ shift**4
        + 6 * p @ (shift**2 * v) / m
        + p @ (4 * shift * skew + 3 * v**2) / m**2
        + p @ (v * (1 - 6 * v)) / m**3
    )
    return second, third, fourth
