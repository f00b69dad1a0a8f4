"""The coin problem's distribution of tasks, and the learner's losses on it in closed form.

A task is a coin whose chance of a 1 is μ, and D is the mean of its m flips. The meta-learner
outputs U, the mean of all flips of n training tasks, and a task is predicted by αD + (1 − α)U with
squared loss. The formulas use μ̄ = E μ, s = Var μ and v = E μ(1 − μ). The last two functions are
for dependent tasks, which come in "blocks" that share one coin. The last block may be smaller.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...bounds.quantities import Parts
from ...support.arrays import Floats
from ...support.memo import memo


@dataclass(frozen=True)
class Environment:
    """A finite set of coins, in which coin τ has the probability `probs[τ]` and mean `means[τ]`.

    Build it with `of`. The properties `p` and `mu` give the same numbers as arrays.
    """

    probs: tuple[float, ...]
    means: tuple[float, ...]

    @classmethod
    def of(cls, weights: Sequence[float], means: Sequence[float]) -> "Environment":
        """Return the environment in a standard form, so that equal ones share their cached results.

        The weights are rescaled to sum to 1, the coins are sorted, equal coins are merged, and
        coins of weight 0 are dropped.
        """
        merged: dict[float, float] = {}
        for mean, weight in sorted(zip(means, weights, strict=True)):
            if weight > 0:
                merged[float(mean)] = merged.get(mean, 0.0) + weight
        total = math.fsum(merged.values())
        return cls(tuple(weight / total for weight in merged.values()), tuple(merged))

    @property
    def p(self) -> Floats:
        return np.array(self.probs)

    @property
    def mu(self) -> Floats:
        return np.array(self.means)

    @property
    def mean(self) -> float:
        """Return μ̄ = E μ, the chance of a 1 from a random coin."""
        return float(self.p @ self.mu)

    @property
    def between_variance(self) -> float:
        """Return s = Var μ, the variance between the coins' means."""
        return float(self.p @ (self.mu - self.mean) ** 2)

    @property
    def within_variance(self) -> float:
        """Return v = E μ(1 − μ), the mean variance of one coin's flips."""
        return float(self.p @ (self.mu * (1 - self.mu)))

    def true_loss(self, m: Floats | int, alpha: Floats | float, miss: Floats) -> Floats:
        """Return the loss on a new task, v + α²v/m + (1 − α)²(s + miss).

        `miss` is the meta-learner's squared error (U − μ̄)², or the mean of that over training
        sets.
        """
        v = self.within_variance
        return v + alpha**2 * v / m + (1 - alpha) ** 2 * (self.between_variance + miss)


def truth(environment: Environment, n: Floats, m: Floats, alpha: Floats) -> Parts:
    """Return the expected loss on a new task, as training loss + environment level + task level.

    The levels meet at the training loss on a new task, as in Rezazadeh et al., Eq. 8.
    """
    s, v = environment.between_variance, environment.within_variance
    shrunk_variance = (1 - alpha) ** 2 * (s + v / m)
    return Parts(
        train_loss=v * (1 - 1 / m) + shrunk_variance * (1 - 1 / n),
        environment=2 * shrunk_variance / n,
        task=2 * alpha * v / m,
        intermediates={"between": np.full_like(n, s), "within": np.full_like(n, v)},
    )


def multi_task_levels(
    environment: Environment, n: Floats, m: Floats, alpha: Floats
) -> tuple[Floats, Floats]:
    """Return the true gap's environment level and task level, split as in Guan & Lu, Table 2.

    They meet at the true loss on the training tasks, which is
    v + α²v/m + (1 − α²)v/(nm) + (1 − α)²s(1 − 1/n). A training task's own noise enters its
    prediction twice, directly and through U, so that loss can exceed the loss on a new task.
    """
    s, noise = environment.between_variance, environment.within_variance / m
    across = 2 * (1 - alpha) * ((1 - alpha) * s - alpha * noise) / n
    return across, 2 * noise * (alpha + (1 - alpha) / n)


def alone_loss(environment: Environment, m: Floats) -> Floats:
    """Return the true loss of the better of two learners that use no other task.

    From k ones in m flips, the sample mean predicts k/m and Laplace's rule (k + 1)/(m + 2).
    """
    v = environment.within_variance
    return v + np.minimum(v / m, (m * v + 1 - 4 * v) / (m + 2) ** 2)


def best_alpha(environment: Environment, n: int, m: int) -> float:
    """Return the α of least true loss, which weighs the error of U against the error of D.

    It is NaN if the data are constant, since every α then has a loss of 0.
    """
    error_of_d = environment.within_variance / m
    error_of_u = environment.between_variance + (environment.between_variance + error_of_d) / n
    return error_of_u / (error_of_u + error_of_d) if error_of_u + error_of_d else math.nan


def block_losses(
    environment: Environment, n: Floats, m: Floats, alpha: Floats, block: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return three mean losses for tasks that share one coin in blocks of `block`.

    They are the training loss, a new task's loss on its own samples, and the true loss.
    """
    s, v = environment.between_variance, environment.within_variance
    squares = n // block * block**2 + (n % block) ** 2
    variance_of_u = (s * squares + n * v / m) / n**2
    shrink, within = (1 - alpha) ** 2, v * (1 - 1 / m)
    # This is Var D − Var U, written so that one block leaves no rounding below 0.
    between = s * (1 - squares / n**2) + v / m * (1 - 1 / n)
    return (
        within + shrink * between,
        within + shrink * (s + v / m + variance_of_u),
        environment.true_loss(m, alpha, variance_of_u),
    )


@memo(size=1024)  # One step of a lesson can quote over 200 of these small results.
def simulate_blocks(
    environment: Environment, n: int, m: int, alpha: float, block: int, draws: int, seed: int
) -> tuple[Floats, Floats]:
    """Return the training loss and the true loss of `draws` random training sets with blocks."""
    random = np.random.default_rng(seed)
    shared = random.choice(environment.mu, (draws, -(-n // block)), p=environment.p)
    means = random.binomial(m, shared[:, np.arange(n) // block]) / m
    train_loss = (1 - alpha) ** 2 * means.var(axis=1) + (means * (1 - means)).mean(axis=1)
    return train_loss, environment.true_loss(m, alpha, (means.mean(axis=1) - environment.mean) ** 2)
