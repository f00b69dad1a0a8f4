"""The Donsker–Varadhan bound on how far a change of distribution can raise a mean.

If KL(Q ‖ P) = I, then E_Q f − E_P f ≤ (I + ln E_P exp(λ(f − E_P f)))/λ for every λ > 0. The
logarithm is called the cumulant function. The usual information bounds replace it by its worst
case. This module computes it exactly for a discrete P and finds the best λ, which gives the
problems their tightest bounds.
"""

import math
import sys

import numpy as np

from ..support.arrays import Floats

_MOST_STEPS = 60


def donsker_varadhan(values: Floats, masses: Floats, information: float) -> tuple[float, float]:
    """Return the least value of (I + ln E exp(λ(f − Ef)))/λ over λ > 0, and the λ that gives it.

    f takes these `values` with these `masses`, and I is `information`, in nats. Every λ gives a
    valid bound, so an inexact search can only err upwards. λ is infinite if no finite one is
    better.
    """
    values, masses = values[masses > 0], masses[masses > 0] / masses.sum()
    values = values - masses @ values
    if information <= 0 or values.max() <= 0:
        return 0.0, 0.0
    # A power of 2 brings the values near 1 without rounding them, so that no square underflows.
    power = math.frexp(np.abs(values).max())[1]
    bound, lambda_ = _least_bound(np.ldexp(values, -power), masses, information)
    return math.ldexp(bound, power), lambda_ / max(math.ldexp(1, power), sys.float_info.min)


def _least_bound(values: Floats, masses: Floats, information: float) -> tuple[float, float]:
    """Return the least bound and its λ, for values whose mean is 0, by Newton's method in ln λ.

    A step is at most 2. One that leaves the bracket (low, high) around the best λ is replaced by
    bisection. The search starts at the λ that would be best for a Gaussian f.
    """
    top, variance = float(values.max()), max(float(masses @ values**2), sys.float_info.min)
    best, best_lambda = top, math.inf
    lambda_, low, high = math.sqrt(2 * information / variance), 0.0, math.inf
    for _ in range(_MOST_STEPS):
        # The square of λ must fit in a float.
        if not 1e-150 < lambda_ < 1e150:
            break
        cumulant, mean, tilted_variance = _tilted(values, masses, lambda_, top)
        bound = (information + cumulant) / lambda_
        if bound < best:
            best, best_lambda = bound, lambda_
        # At the best λ, the tilted distribution's KL divergence from the original one equals I.
        tilted_kl = lambda_ * mean - cumulant
        if abs(tilted_kl - information) < 1e-5 * information:
            break
        if tilted_kl < information and top - mean < 1e-12 * top:
            # The tilted distribution already sits on f's largest value, so the best λ is infinite.
            break
        low, high = (lambda_, high) if tilted_kl < information else (low, lambda_)
        slope = lambda_**2 * tilted_variance / tilted_kl if tilted_kl > 0 else 0.0
        step = (
            math.log(information / tilted_kl) / slope
            if slope > 1e-9
            else math.copysign(2, information - tilted_kl)
        )
        lambda_ *= math.exp(min(max(step, -2), 2))
        if not low < lambda_ < high:
            lambda_ = math.sqrt(low * high)
    return max(best, 0.0), best_lambda


def _tilted(
    values: Floats, masses: Floats, lambda_: float, top: float
) -> tuple[float, float, float]:
    """Return ln E exp(λf), and the mean and variance of f under the tilted distribution.

    Tilting multiplies each mass by exp(λf) and rescales. `top` is the largest of the values.
    """
    # Where nothing can overflow, expm1 keeps the digits of a cumulant near 0.
    if lambda_ * top < 100:
        excess = masses * np.expm1(lambda_ * values)
        weights, cumulant = masses + excess, math.log1p(float(excess.sum()))
    else:
        weights = masses * np.exp(lambda_ * (values - top))
        cumulant = lambda_ * top + math.log(float(weights.sum()))
    weights /= weights.sum()
    mean = float(weights @ values)
    return cumulant, mean, float(weights @ (values - mean) ** 2)
