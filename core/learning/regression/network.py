"""The regression model: many small ReLU networks at once, and Gaussian priors over their weights.

A network predicts y as N(f(x), σ²). Its weights are one flat vector, whose last entry is ln σ. A
*particle* is one prior, with a mean and a log-variance for each entry of that vector. K particles
form an array of the shape (K, 2, size), with the means first. The *hyper-prior* is the fixed
Gaussian distribution over particles from which they start. `gohp` trains them.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from ..optimisers import Array

_HALF_LOG_TWO_PI = math.log(2 * math.pi) / 2
# The hyper-prior centres a prior's means on 0 and its log-variances on −3, with one spread for all.
_HYPER_PRIOR_MEAN = np.array([[0], [-3]], np.float32)
_HYPER_PRIOR_SD = 0.4


class Network:
    """The shape of a fully connected ReLU network with one output. It holds no weights.

    In every method, `weights` has the shape (…, size) and `x` the shape (…, rows, features). Their
    leading axes broadcast against each other, so one call runs many networks.
    """

    def __init__(self, features: int, hidden: Sequence[float]) -> None:
        self.widths = (features, *map(int, hidden), 1)
        self.size = sum((inputs + 1) * outputs for inputs, outputs in pairwise(self.widths)) + 1

    def predict(self, weights: Array, x: Array) -> Array:
        """Return f(x) for each network and row."""
        return self._activations(weights, x)[-1][..., 0]

    def log_likelihood(
        self, weights: Array, x: Array, y: Array
    ) -> tuple[Array, Callable[[Array | float], Array]]:
        """Return each row's ln N(y | f(x), σ²), and a function for their gradient in the weights.

        That function takes a factor for each row, or one for all, and returns the gradient of the
        sum of the rows' log-likelihoods times their factors.
        """
        activations = self._activations(weights, x)
        log_noise = weights[..., -1:]
        inverse_noise = np.exp(-log_noise)
        residual = (y - activations[-1][..., 0]) * inverse_noise
        squared = np.square(residual)

        def gradient(factors: Array | float) -> Array:
            result = np.empty_like(weights)
            result[..., -1] = (factors * (squared - 1)).sum(axis=-1)
            slope: Array = (factors * residual * inverse_noise)[..., None]
            ones = np.ones((1, slope.shape[-2]), weights.dtype)
            layers = zip(self._layers(weights), self._layers(result), activations, strict=False)
            for (matrix, _), (of_matrix, of_bias), below in reversed(list(layers)):
                of_matrix[...] = below.swapaxes(-1, -2) @ slope
                of_bias[...] = ones @ slope
                if below is not x:
                    slope = _product(slope, matrix.swapaxes(-1, -2))
                    slope *= below > 0
            return result

        return -squared / 2 - log_noise - _HALF_LOG_TWO_PI, gradient

    def _layers(self, weights: Array) -> list[tuple[Array, Array]]:
        """Return views of each layer's matrix and bias within the flat weights."""
        layers, start = [], 0
        for inputs, outputs in pairwise(self.widths):
            end = start + (inputs + 1) * outputs
            block = weights[..., start:end].reshape(*weights.shape[:-1], inputs + 1, outputs)
            layers.append((block[..., :-1, :], block[..., -1:, :]))
            start = end
        return layers

    def _activations(self, weights: Array, x: Array) -> list[Array]:
        """Return the inputs and then each layer's outputs. The last layer has no ReLU."""
        activations = [x]
        for depth, (matrix, bias) in enumerate(self._layers(weights), 2):
            above = _product(activations[-1], matrix)
            above += bias
            if depth < len(self.widths):
                np.maximum(above, 0, out=above)
            activations.append(above)
        return activations


def _product(left: Array, right: Array) -> Array:
    """Return the matrix product of the two arrays."""
    # NumPy's matmul uses a slow loop when the inner length is 1, where broadcasting does the same.
    return left * right if left.shape[-1] == 1 else left @ right


def from_hyper_prior(random: np.random.Generator, count: int, size: int) -> Array:
    """Return `count` particles drawn from the hyper-prior, for networks with `size` weights."""
    return _HYPER_PRIOR_MEAN + _HYPER_PRIOR_SD * random.standard_normal(
        (count, 2, size), np.float32
    )


def hyper_prior_score(particles: Array) -> Array:
    """Return the gradient of the hyper-prior's log-density at each particle."""
    return (_HYPER_PRIOR_MEAN - particles) / _HYPER_PRIOR_SD**2


def deviations(random: np.random.Generator, particles: Array, count: int) -> Array:
    """Return `count` draws from each prior, less its mean, in the shape (K, count, size)."""
    shape = (len(particles), count, particles.shape[-1])
    return np.exp(particles[:, 1:] / 2) * random.standard_normal(shape, np.float32)
