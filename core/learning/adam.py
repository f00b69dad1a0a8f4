"""Adam (Kingma & Ba), which updates arrays in place."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]

_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-8


class Adam:
    """Minimises over `parameters`, which keep their precision. `learning_rate` may be changed."""

    def __init__(self, parameters: Sequence[Array], learning_rate: float) -> None:
        self.learning_rate = learning_rate
        self._steps = 0
        self._state = [(x, np.zeros_like(x), np.zeros_like(x)) for x in parameters]

    def step(self, gradients: Sequence[Array]) -> None:
        """One gradient per parameter, in the same order."""
        self._steps += 1
        # Both bias corrections go into two scalars, which saves passes over the arrays.
        root = math.sqrt(1 - _BETA_2**self._steps)
        size = float(self.learning_rate) * root / (1 - _BETA_1**self._steps)
        for (x, mean, square), gradient in zip(self._state, gradients, strict=True):
            mean *= _BETA_1
            mean += (1 - _BETA_1) * gradient
            square *= _BETA_2
            square += (1 - _BETA_2) * np.square(gradient)
            change = np.sqrt(square)
            change += _EPSILON * root
            np.divide(mean, change, out=change)
            change *= size
            x -= change
