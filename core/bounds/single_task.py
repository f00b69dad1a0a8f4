"""PAC-Bayes bounds on the true loss of one task with m samples.

The meta-learning bounds in `pac_bayes` apply such bounds twice, within tasks and across them. Here
ê is the training loss, KL is the divergence of the posterior from the prior in nats, and each bound
holds with probability 1 − δ for losses in [0, 1]. kl(p, q) is the divergence between two Bernoulli
distributions, and kl⁻¹(p, c) is the largest q with kl(p, q) ≤ c. Every argument may be an array.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..support.arrays import Floats
from .binary_kl import kl_inverse
from .pac_bayes import best_catoni_level


def kl_budget(kl: ArrayLike, m: ArrayLike, delta: ArrayLike) -> Floats:
    """Return (KL + ln(2√m/δ))/m, the most that kl(training loss, true loss) can be."""
    samples = _floats(m)
    return _floats((_floats(kl) + np.log(2 * np.sqrt(samples)) - np.log(delta)) / samples)


def kl_inverted(train_loss: ArrayLike, kl: ArrayLike, m: ArrayLike, delta: ArrayLike) -> Floats:
    """Return the bound kl⁻¹(ê, (KL + ln(2√m/δ))/m) of Guan & Lu's Theorem 2.2."""
    return kl_inverse(train_loss, kl_budget(kl, m, delta))


def chromatic_inverted(
    train_loss: ArrayLike, kl: ArrayLike, size: ArrayLike, delta: ArrayLike, chi: ArrayLike
) -> Floats:
    """Return the bound of Guan & Lu's Theorem 3.7, for `size` variables that may be dependent.

    They count as size/χ* independent ones, where χ* is `chi`, the fractional chromatic number of
    the graph that joins the dependent pairs.
    """
    return kl_inverted(train_loss, kl, _floats(size) / _floats(chi), delta)


def catoni_budget(kl: ArrayLike, m: ArrayLike, delta: ArrayLike) -> Floats:
    """Return (KL + ln(1/δ))/m, which Catoni's bound charges for complexity and confidence."""
    return _floats((_floats(kl) - np.log(delta)) / _floats(m))


def catoni(
    train_loss: ArrayLike, kl: ArrayLike, m: ArrayLike, delta: ArrayLike, c: ArrayLike
) -> Floats:
    """Return Catoni's bound C(ê ln C + (KL + ln(1/δ))/m)/(C − 1), from Guan & Lu's Theorem 2.2.

    The constant C = e^(λ/m) is `c`. It must be above 1, and be chosen before the data are seen.
    """
    constant = _floats(c)
    cost = _floats(train_loss) * np.log(constant) + catoni_budget(kl, m, delta)
    return _floats(constant / (constant - 1) * cost)


def best_catoni(
    train_loss: ArrayLike, kl: ArrayLike, m: ArrayLike, delta: ArrayLike
) -> tuple[Floats, Floats]:
    """Return the least value of `catoni` over C, and the C that gives it.

    That C is infinite at ê = 0. It depends on the data, so the result is itself no guarantee.
    """
    return best_catoni_level(_floats(train_loss), catoni_budget(kl, m, delta))


def _floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=float)
