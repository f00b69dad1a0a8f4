"""The Donsker–Varadhan bound with the exact cumulant function."""

import math

import numpy as np

from ..arrays import Floats

_MOST_STEPS = 60


def donsker_varadhan(values: Floats, masses: Floats, information: float) -> tuple[float, float]:
    """The least (I + ln E exp(λ(f − Ef)))/λ over λ > 0, and its λ, for f with this law.

    Every λ gives a valid bound, so stopping early errs upwards.
    """
    values, masses = values[masses > 0], masses[masses > 0] / masses.sum()
    values = values - masses @ values
    top, variance = float(values.max()), float(masses @ values**2)
    if information <= 0 or top <= 0 or variance <= 0:
        return 0.0, 0.0
    best, best_lambda = top, math.inf
    lambda_, low, high = math.sqrt(2 * information / variance), 0.0, math.inf
    for _ in range(_MOST_STEPS):
        cumulant, mean, spread = _tilted(values, masses, lambda_, top)
        if (found := (information + cumulant) / lambda_) < best:
            best, best_lambda = found, lambda_
        # At the best λ, the tilted law is I nats from the plain one.
        distance = lambda_ * mean - cumulant
        if abs(distance - information) < 1e-5 * information:
            break
        if distance < information and top - mean < 1e-12 * top:
            break  # the infimum is at λ → ∞
        low, high = (lambda_, high) if distance < information else (low, lambda_)
        slope = lambda_**2 * spread / distance if distance > 0 else 0.0
        step = (
            math.log(information / distance) / slope
            if slope > 1e-9
            else math.copysign(2, information - distance)
        )
        lambda_ *= math.exp(min(max(step, -2), 2))
        if not low < lambda_ < high:
            lambda_ = math.sqrt(low * high)
    return max(best, 0.0), best_lambda


def _tilted(
    values: Floats, masses: Floats, lambda_: float, top: float
) -> tuple[float, float, float]:
    """ln E exp(λf), and f's mean and variance under the law tilted by exp(λf)."""
    if lambda_ * top < 100:  # expm1 keeps the digits of a cumulant near 0
        excess = masses * np.expm1(lambda_ * values)
        weights, cumulant = masses + excess, math.log1p(float(excess.sum()))
    else:
        weights = masses * np.exp(lambda_ * (values - top))
        cumulant = lambda_ * top + math.log(float(weights.sum()))
    weights /= weights.sum()
    mean = float(weights @ values)
    return cumulant, mean, float(weights @ (values - mean) ** 2)
