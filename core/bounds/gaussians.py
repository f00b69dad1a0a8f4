"""KL divergences between Gaussian distributions, in nats.

A PAC-Bayes bound charges for the KL divergence of a posterior Q from a prior P, and these are the
closed forms for Gaussian ones. Every σ and κ is a standard deviation, and every argument may be an
array.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..support.arrays import Floats


def isotropic_kl(
    squared_norm: ArrayLike, d: ArrayLike, kappa_q: ArrayLike, kappa_p: ArrayLike
) -> Floats:
    """Return KL(N(θ, κ_Q²I) ‖ N(0, κ_P²I)) in d dimensions, where `squared_norm` is ‖θ‖²."""
    shift = np.asarray(squared_norm, dtype=float) / (2 * np.square(np.asarray(kappa_p, float)))
    return np.asarray(shift + np.asarray(d, dtype=float) * spread_kl(kappa_q, kappa_p))


def factorised_kl(
    mu: ArrayLike, sigma: ArrayLike, mu_prior: ArrayLike, sigma_prior: ArrayLike
) -> Floats:
    """Return KL(N(μ, diag σ²) ‖ N(μ_P, diag σ_P²)), with the coordinates along the last axis."""
    return np.asarray(np.atleast_1d(coordinate_kls(mu, sigma, mu_prior, sigma_prior)).sum(axis=-1))


def coordinate_kls(
    mu: ArrayLike, sigma: ArrayLike, mu_prior: ArrayLike, sigma_prior: ArrayLike
) -> Floats:
    """Return each coordinate's KL divergence, ½[ln(σ_P²/σ²) + (σ² + (μ − μ_P)²)/σ_P² − 1]."""
    shift = np.subtract(mu, mu_prior, dtype=float) / np.asarray(sigma_prior, dtype=float)
    return np.asarray(shift**2 / 2 + spread_kl(sigma, sigma_prior))


def spread_kl(sigma: ArrayLike, sigma_prior: ArrayLike) -> Floats:
    """Return KL(N(μ, σ²) ‖ N(μ, σ_P²)): the cost of a different spread, at the same mean."""
    # Written in terms of the log ratio, the result cannot be made negative by rounding.
    log_ratio = 2 * np.log(np.divide(sigma, sigma_prior, dtype=float))
    return np.asarray((np.expm1(log_ratio) - log_ratio) / 2)
