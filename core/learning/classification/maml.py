"""First-order MAML on the classification tasks, as a baseline for the methods that use a bound.

MAML learns initial weights from which a few gradient steps, the *inner loop*, fit a new task. Its
network is an ordinary one, so only the means of a `Prior` are used, as those initial weights.
`learning/optimisers.py` has the algorithm, and this module gives it the cross-entropy as its loss.
"""

from collections.abc import Iterator

import numpy as np

from ...support.arrays import Integers
from .. import optimisers
from ..optimisers import Adam, Array
from ..progress import require_finite
from .adaptation import Learned
from .meta_training import Curve, recorded
from .network import Network, Prior, Weights
from .tasks import ClassificationSetting, Stream, Tasks


def meta_train_maml(
    network: Network, prior: Prior, tasks: Tasks, setting: ClassificationSetting
) -> Iterator[Curve]:
    """Return an iterator that trains the initial weights, which are the prior's means, in place.

    It yields the training curve so far at each step. The curve's one column is the loss of
    `meta_gradient`.
    """

    def losses() -> Iterator[Array]:
        adam, random = Adam([prior.mean], 0), Stream.META_TRAINING.random(setting.seed)
        for step in range(setting.steps + 1):
            batch = tasks.batch(setting.batch, random)
            loss, gradient = meta_gradient(network, prior.mean, *batch, setting, random)
            require_finite(loss, step)
            yield np.array([loss])
            if step < setting.steps:
                adam.learning_rate = setting.learning_rate * (1 - step / setting.steps)
                adam.step([gradient])

    return recorded(losses(), np.zeros(1), setting.steps)


def meta_gradient(
    network: Network,
    start: Array,
    images: Array,
    labels: Integers,
    setting: ClassificationSetting,
    random: np.random.Generator,
) -> tuple[float, Array]:
    """Return MAML's loss on a batch from each task, and its gradient in the initial weights
    `start`.

    The inner loop fits two thirds of a batch (the support), and the loss is the cross-entropy on
    the rest (the query). A batch of one sample has no support, and so gets no inner step.
    """
    size = optimisers.support_size(labels.shape[1])
    support, query = (
        _loss(network, images[:, columns], labels[:, columns], random)
        for columns in (slice(size), slice(size, None))
    )
    steps = setting.inner_steps if size else 0
    starts = start.repeat(len(labels), axis=0)
    return optimisers.maml_gradient(starts, support, query, steps, setting.inner_rate)


def learn_by_maml(
    network: Network,
    prior: Prior,
    tasks: Tasks,
    setting: ClassificationSetting,
    random: np.random.Generator,
) -> Learned:
    """Return each new task's weights after the inner loop on all of its samples."""
    starts, loss = prior.mean.repeat(len(tasks), axis=0), _loss(network, *tasks.samples(), random)
    return Learned.ordinary(
        optimisers.fine_tuned(starts, loss, setting.inner_steps, setting.inner_rate)
    )


def _loss(
    network: Network, images: Array, labels: Integers, random: np.random.Generator
) -> optimisers.Loss:
    """Return the function from weights to each task's loss on these images and its gradient."""

    def loss(weights: Array) -> tuple[Array, Array]:
        losses, gradient = network.cross_entropy(Weights(weights), images, labels, random)
        return losses, gradient.mean

    return loss
