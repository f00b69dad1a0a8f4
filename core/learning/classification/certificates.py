"""The test bound and the meta bound. Both are on the 0-1 loss of the stochastic network."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...bounds import single_task
from ...bounds.binary_kl import kl_inverse
from ...bounds.catalogue import BOUNDS
from ...bounds.quantities import Inputs, Parts
from ...support.arrays import Floats
from .network import Network, Weights
from .objectives import Statistics
from .posteriors import Posteriors
from .setting import ClassificationSetting
from .tasks import Stream, Tasks

MONTE_CARLO_SHARE = 0.1  # of δ, spent on estimating the training error from sampled weights
_ACTIVATIONS_AT_ONCE = 300_000  # limits the memory of one forward pass


@dataclass(frozen=True)
class ErrorRate:
    """The share of mistakes among `draws` predictions, each by its own draw of the weights."""

    rate: float | Floats  # or one for each task
    draws: int

    def upper(self, delta: float) -> Floats:
        """The exact training error is at most this, with probability 1 − delta.

        Given the samples, the mistakes are independent, and their chances average to that error.
        Hoeffding's inequality in its kl form needs only that, and not equal chances.
        """
        return kl_inverse(self.rate, -math.log(delta) / self.draws)


@dataclass(frozen=True)
class MetaBound:
    inputs: Inputs
    parts: Parts


def error_rate(
    network: Network, weights: Weights, tasks: Tasks, draws: int, random: np.random.Generator
) -> ErrorRate:
    """Every sample of every task is predicted equally often, `draws` times or more in all."""
    samples = len(tasks) * tasks.m
    passes, mistakes = math.ceil(draws / samples), 0
    rows = max(_ACTIVATIONS_AT_ONCE // sum(network.widths[1:]), 1)
    together = max(rows // tasks.m, 1)
    for one in tasks.each():
        for start in range(0, tasks.m, rows):
            images, labels = tasks[one].samples(slice(start, start + rows))
            for done in range(0, passes, together):
                logits = network.logits(weights[one], images, random, min(together, passes - done))
                mistakes += int(np.count_nonzero(logits.argmax(axis=-1) != labels))
    return ErrorRate(mistakes / (passes * samples), passes * samples)


def new_task_bound(error: ErrorRate, kl: float | Floats, m: int, delta: float) -> Floats:
    """The test bound. Its prior must not depend on the task's m samples, and `error` must come
    from draws that had no say in the choice of posterior."""
    share = MONTE_CARLO_SHARE * delta
    return single_task.kl_inverted(error.upper(share), kl, m, delta - share)


def meta_bound(
    id: str, network: Network, posteriors: Posteriors, tasks: Tasks, setting: ClassificationSetting
) -> MetaBound:
    """The catalogue's bound on the training tasks."""
    random = Stream.META_BOUND.random(setting.seed)
    error = error_rate(network, posteriors.weights(), tasks, setting.error_draws, random)
    share = MONTE_CARLO_SHARE * setting.delta
    statistics = Statistics.of(
        setting,
        np.array([error.upper(share)]),
        np.maximum(posteriors.expected_kl(), 0),
        posteriors.prior.hyper_kl(),
    )
    inputs = replace(statistics.means, delta=np.array([setting.delta - share]))
    return MetaBound(inputs, BOUNDS[id].function(inputs))
