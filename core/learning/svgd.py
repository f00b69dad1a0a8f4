"""Stein variational gradient descent (Liu & Wang, 2016): particles that settle on a density."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Float = TypeVar("Float", bound=np.floating)


def svgd_direction(particles: NDArray[Float], scores: NDArray[Float]) -> NDArray[Float]:
    """Return the direction in which each particle should move, in the particles' dtype.

    Both arrays have the shape (K, d), and `scores` holds ∇ ln p at each particle. The direction is
    φ(x) = (1/K) Σ_j [k(x_j, x) ∇ ln p(x_j) + ∇_{x_j} k(x_j, x)], with k(x, y) = exp(−‖x − y‖²/h)
    and h = median ‖x_i − x_j‖² / ln(K + 1). Particles that coincide do not repel each other, so
    they move as one, and a lone particle climbs its own score.
    """
    count = len(particles)
    # Exact differences: a Gram matrix would turn coincident particles into rounding noise.
    squared = np.stack([np.square(particles - x, dtype=np.float64).sum(axis=1) for x in particles])
    apart = squared[squared > 0]
    bandwidth = float(np.median(apart)) / math.log(count + 1) if apart.size else 1.0
    kernel = np.exp(-squared / bandwidth)
    offsets = (particles - particles[0]).astype(np.float64)
    repulsion = 2 * (kernel.sum(axis=1, keepdims=True) * offsets - kernel @ offsets) / bandwidth
    direction: NDArray[Float] = ((kernel @ scores + repulsion) / count).astype(particles.dtype)
    return direction
