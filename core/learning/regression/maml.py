"""First-order MAML on the regression tasks, as a baseline for the learned priors in `gohp`.

MAML learns initial weights from which a few gradient steps, the *inner loop*, fit a new task.
`learning/optimisers.py` has the algorithm, and this module gives it a loss. The network is an
ordinary one whose noise level σ stays at 1, so that loss is half the squared error plus a constant.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from .. import optimisers
from ..optimisers import Adam, Array
from ..progress import require_finite
from .gohp import LAST_SHARE_OF_RATE
from .network import Network
from .tasks import MOST_TASK_ROWS, RegressionSetting, Stream


def untrained_start(particles: Array) -> Array:
    """Return one row of initial weights: the first untrained prior's means, with ln σ = 0."""
    start = particles[0, :1].copy()
    start[:, -1] = 0
    return start


def meta_train_maml(
    network: Network,
    start: Array,
    tasks: Sequence[tuple[Array, Array]],
    setting: RegressionSetting,
    seed: int,
) -> Iterator[float]:
    """Train the initial weights `start` in place with Adam, and yield each step's loss per sample.

    A step averages `task_gradient` over a random batch of tasks, each a pair of standardised x and
    y.
    """
    random, optimiser = Stream.META_TRAINING.of(seed), Adam([start], 0)
    for step in range(setting.steps):
        per_task = []
        for index in random.choice(len(tasks), min(setting.tasks_per_step, len(tasks)), False):
            x, y = tasks[index]
            rows = random.choice(len(y), min(len(y), MOST_TASK_ROWS), replace=False)
            per_task.append(task_gradient(network, start, x[rows], y[rows], setting))
        loss, gradient = (np.mean(values, axis=0) for values in zip(*per_task, strict=True))
        require_finite(float(loss + np.square(gradient).max()), step + 1)
        decay = LAST_SHARE_OF_RATE ** (step / setting.steps)
        optimiser.learning_rate = setting.learning_rate * decay
        optimiser.step([gradient])
        yield float(loss)


def task_gradient(
    network: Network, start: Array, x: Array, y: Array, setting: RegressionSetting
) -> tuple[float, Array]:
    """Return MAML's loss on one task, and its gradient in the initial weights `start`.

    The inner loop fits the first two thirds of the rows (the support), and the loss is measured on
    the rest (the query). A task of one row has no support, and so gets no inner step.
    """
    size = optimisers.support_size(len(y))
    support, query = (_loss(network, x[rows], y[rows]) for rows in (slice(size), slice(size, None)))
    steps = setting.inner_steps if size else 0
    return optimisers.maml_gradient(start, support, query, steps, setting.inner_rate)


def adapt_by_maml(
    network: Network, start: Array, x: Array, y: Array, setting: RegressionSetting
) -> Array:
    """Return the weights after the inner loop on all of a new task's samples."""
    return optimisers.fine_tuned(
        start, _loss(network, x, y), setting.inner_steps, setting.inner_rate
    )


def _loss(network: Network, x: Array, y: Array) -> optimisers.Loss:
    """Return the function from weights to the mean loss on these rows and its gradient.

    The gradient's last entry is set to 0, which keeps ln σ fixed.
    """

    def loss(weights: Array) -> tuple[Array, Array]:
        each_row, gradient = network.log_likelihood(weights, x, y)
        slopes = gradient(-1 / len(y))
        slopes[:, -1] = 0
        return -each_row.mean(axis=-1), slopes

    return loss
