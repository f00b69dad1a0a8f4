"""Upper bounds on the error rate of a network that draws new weights for each prediction.

The *test bound* covers one new task, and uses that task's m samples. The *meta bound* covers the
average new task, and uses the tasks that trained the prior. Each may fail with probability δ. Both
need the exact training error, which can only be estimated by drawing weights, so a tenth of δ is
spent on an upper limit for it. `analysis` builds the bounds from fresh tasks on the same limit.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...bounds import single_task
from ...bounds.binary_kl import kl_inverse
from ...bounds.catalogue import BOUNDS
from ...bounds.quantities import Inputs, Parts
from ...support.arrays import Floats
from .meta_training import Statistics
from .network import Network, Posteriors, Weights
from .tasks import ClassificationSetting, Stream, Tasks

MONTE_CARLO_SHARE = 0.1  # This share of δ is spent on estimating the training error.
_ACTIVATIONS_AT_ONCE = 300_000  # This limits the memory of one forward pass.


@dataclass(frozen=True)
class ErrorRate:
    """The share of mistakes among some predictions, each made with its own draw of the weights.

    Attributes:
        rate: The share of mistakes, or an array of them with one for each task.
        draws: The number of predictions behind a rate.
    """

    rate: float | Floats
    draws: int

    def upper(self, delta: float) -> Floats:
        """Return a limit that the exact training error stays below with probability 1 − `delta`.

        The limit is kl⁻¹(rate, ln(1/δ)/draws). Given the samples, the mistakes are independent, and
        their chances average to the exact error. Hoeffding's inequality in its kl form needs only
        that, and not equal chances.
        """
        return kl_inverse(self.rate, -math.log(delta) / self.draws)


@dataclass(frozen=True)
class MetaBound:
    """A meta bound, as the numbers that went into its formula and the parts that add up to it."""

    inputs: Inputs
    parts: Parts


def error_rate(
    network: Network, weights: Weights, tasks: Tasks, draws: int, random: np.random.Generator
) -> ErrorRate:
    """Return the share of wrong predictions over all these tasks, from at least `draws` of them.

    Every sample of every task is predicted equally often, so `draws=1` predicts each one once.
    """
    samples = len(tasks) * tasks.m
    passes, mistakes = math.ceil(draws / samples), 0
    images_at_once = max(_ACTIVATIONS_AT_ONCE // sum(network.widths[1:]), 1)
    passes_at_once = max(images_at_once // tasks.m, 1)
    for task in tasks.each():
        for start in range(0, tasks.m, images_at_once):
            images, labels = tasks[task].samples(slice(start, start + images_at_once))
            for done in range(0, passes, passes_at_once):
                logits = network.logits(
                    weights[task], images, random, min(passes_at_once, passes - done)
                )
                mistakes += int(np.count_nonzero(logits.argmax(axis=-1) != labels))
    return ErrorRate(mistakes / (passes * samples), passes * samples)


def new_task_bound(error: ErrorRate, kl: float | Floats, m: int, delta: float) -> Floats:
    """Return the test bound of a task with m samples, whose posterior is `kl` nats from the prior.

    It is the PAC-Bayes kl bound, kl⁻¹(ê, (KL + ln(2√m/δ′))/m), where ê is the upper limit of the
    training error and δ′ = 0.9δ. The prior must not depend on the task's samples, and `error` must
    come from draws that had no say in the choice of posterior.
    """
    share = MONTE_CARLO_SHARE * delta
    return single_task.kl_inverted(error.upper(share), kl, m, delta - share)


def meta_bound(
    id: str, network: Network, posteriors: Posteriors, tasks: Tasks, setting: ClassificationSetting
) -> MetaBound:
    """Return the catalogue's bound with this id, evaluated on the training tasks' error rate.

    Training minimised it with cross-entropy in place of the error rate, which proves nothing.
    """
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
