"""An exact illustration of Guan & Lu's Lemma 2.1, which the `/formulas` page draws.

The lemma is about the average of independent variables in [0, 1]. For a convex function g, the mean
of g(average) is at most what it is for Bernoulli variables with the same overall mean p. That lets
a bound which is proved for losses of 0 or 1 cover every loss in [0, 1]. This module computes both
sides.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..support.arrays import Floats
from .binary_kl import binary_kl

# These are the choices of g. Each takes the average x, its mean p, and the number of variables.
# "root" is concave, and shows that the lemma needs convexity.
FUNCTIONS: dict[str, Callable[[Floats, float, int], Floats]] = {
    "square": lambda x, p, count: (x - p) ** 2,
    "excess": lambda x, p, count: np.maximum(x - p, 0),
    "moment": lambda x, p, count: np.exp(count * binary_kl(x, p)),
    "root": lambda x, p, count: np.sqrt(x),
}


@dataclass(frozen=True)
class Average:
    """The exact distribution of the average of independent variables in [0, 1].

    Attributes:
        values: The values that the average can take.
        masses: The probability of each value.
        p: The mean of the average.
        count: The number of variables.
    """

    values: Floats
    masses: Floats
    p: float
    count: int

    @classmethod
    def of(cls, count: int, p: float, coins: int = 1, spread: float = 0.0) -> "Average":
        """Return the distribution of the average of `count` variables, by default Bernoulli(p).

        Args:
            count: The number of variables.
            p: The average of their means.
            coins: Each variable is the share of ones in this many flips of its coin.
            spread: At 0 every coin has the mean p. At 1 the means are spaced evenly around p, as
                widely as [0, 1] allows.
        """
        offsets = np.linspace(-1, 1, count) if count > 1 else np.zeros(1)
        means = np.clip(p + spread * min(p, 1 - p) * offsets, 0, 1)[:, None]
        ones = np.arange(coins + 1)
        ways = np.array([math.comb(coins, k) for k in range(coins + 1)])
        # Direct convolution, unlike an FFT, keeps the digits of the far tails, where the "moment"
        # function is largest.
        masses = reduce(np.convolve, ways * means**ones * (1 - means) ** (coins - ones))
        return cls(np.arange(count * coins + 1) / (count * coins), masses, p, count)

    def mean_of(self, function: str) -> float:
        """Return E g(average), where g is the entry of `FUNCTIONS` with this name."""
        return float(self.masses @ FUNCTIONS[function](self.values, self.p, self.count))
