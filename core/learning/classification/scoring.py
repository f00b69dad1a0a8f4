"""Measuring how well new tasks are learned, once the prior is fixed.

There are two kinds of new task. Each of a few *test tasks* gets a bound on its own error. The many
*fresh tasks* are only scored here, and `analysis` turns their scores into bounds on the mean error
over all new tasks. Both kinds learn from images of the *adaptation pool*, with a learner from
`adaptation` or `maml`, and are tested on the separate *test pool*. Neither changes the prior.
"""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from ...support.arrays import Floats
from .adaptation import Learner
from .certificates import error_rate, new_task_bound
from .network import Network, Prior, Weights
from .tasks import ClassificationSetting, FreshGroup, Pools, Stream, Tasks, fresh_tasks

_DRAWS_TO_TEST = 10_000  # A test task's test error comes from at least this many predictions.
_NUMBERS_IN_A_GROUP = 500_000  # A group of fresh tasks holds about this many weights and pixels.


@dataclass(frozen=True)
class Outcome:
    """The results of one test task. An ordinary network has NaN as its bound and its KL.

    Attributes:
        test_bound: The bound on this task's error.
        test_error: The error on the test pool, with new weights drawn for each prediction.
        mean_network_error: The error on the test pool at the mean weights, which no bound covers.
        train_error: The error on the samples that the task learned from.
        kl: The posterior's KL divergence from the prior, in nats.
    """

    test_bound: float
    test_error: float
    mean_network_error: float
    train_error: float
    kl: float


@dataclass(frozen=True)
class FreshScores:
    """The scores of fresh tasks, with one entry for each task in every array.

    Attributes:
        adaptation_pool_error: The error on new draws from the pool that the samples came from.
        test_pool_error: The error on draws from the test pool.
        fresh_train_error: The error on the samples that the task learned from.
        fresh_kl: The posterior's KL divergence from the prior, or NaN for an ordinary network.
        draws: The number of predictions behind each task's training error.
    """

    adaptation_pool_error: Floats
    test_pool_error: Floats
    fresh_train_error: Floats
    fresh_kl: Floats
    draws: int

    def __len__(self) -> int:
        return len(self.fresh_kl)

    @classmethod
    def joined(cls, groups: Sequence["FreshScores"]) -> "FreshScores":
        """Return the scores of several groups of tasks as one, in their order."""
        adaptation, test, train, kl = np.hstack([group._columns() for group in groups])
        return cls(adaptation, test, train, kl, groups[0].draws)

    def _columns(self) -> tuple[Floats, ...]:
        errors = self.adaptation_pool_error, self.test_pool_error, self.fresh_train_error
        return (*errors, self.fresh_kl)


def score_test_task(
    learn: Learner,
    network: Network,
    prior: Prior,
    task: Tasks,
    test: Tasks,
    setting: ClassificationSetting,
    place: int,
) -> Outcome:
    """Learn one test task, and return its bound and its errors.

    `task` holds its samples and `test` its test images. `place` is the task's number, which picks
    its random numbers.
    """
    learned = learn(network, prior, task, setting, Stream.ADAPTATION.random(setting.seed, place))
    weights, kl = learned.weights, float(learned.kls[0])
    for_bound, for_test = (
        stream.random(setting.seed, place) for stream in (Stream.TEST_BOUND, Stream.TEST_ERROR)
    )
    at_mean = float(error_rate(network, Weights(weights.mean), test, 1, for_test).rate)
    if weights.variance is None:
        train_error = float(error_rate(network, weights, task, 1, for_bound).rate)
        return Outcome(math.nan, at_mean, at_mean, train_error, kl)
    error = error_rate(network, weights, task, setting.error_draws, for_bound)
    bound = float(new_task_bound(error, kl, task.m, setting.delta))
    stochastic = float(error_rate(network, weights, test, _DRAWS_TO_TEST, for_test).rate)
    return Outcome(bound, stochastic, at_mean, float(error.rate), kl)


def score_fresh_tasks(
    learn: Learner,
    network: Network,
    prior: Prior,
    pools: Pools,
    setting: ClassificationSetting,
    threads: int = 1,
) -> Iterator[FreshScores]:
    """Learn and score all fresh tasks, and yield their scores a group at a time.

    Each group has its own random numbers, so the number of `threads` changes no score.
    """
    size = max(_NUMBERS_IN_A_GROUP // (network.size + setting.test_m * network.widths[0]), 1)
    groups = enumerate(fresh_tasks(pools, setting, size))
    score = partial(_score_group, learn, network, prior, setting)
    with ThreadPoolExecutor(threads) as pool:
        # No more are started than can run, so that Ctrl-C has little to wait for.
        while started := [pool.submit(score, *group) for group in islice(groups, threads)]:
            yield from (future.result() for future in started)


# A new thread does not inherit the run's silence on overflow. A learner checks its own result.
@np.errstate(all="ignore")
def _score_group(
    learn: Learner,
    network: Network,
    prior: Prior,
    setting: ClassificationSetting,
    place: int,
    group: FreshGroup,
) -> FreshScores:
    """Learn one group of fresh tasks, whose number is `place`, and return its scores.

    Every task makes equally many predictions on its samples, so that all fresh tasks together make
    at least `error_draws`. An ordinary network is not random, and predicts each sample once.
    """
    random = Stream.FRESH_ADAPTATION.random(setting.seed, place)
    learned = learn(network, prior, group.samples, setting, random)
    weights, random = learned.weights, Stream.FRESH_ERRORS.random(setting.seed, place)

    def errors(tasks: Tasks, draws: int = 1) -> tuple[Floats, int]:
        """Return each task's error rate, and the number of predictions behind each rate."""
        each = [error_rate(network, weights[i], tasks[i], draws, random) for i in tasks.each()]
        return np.array([error.rate for error in each]), each[0].draws

    adaptation, test = errors(group.from_adaptation_pool)[0], errors(group.from_test_pool)[0]
    share = math.ceil(setting.error_draws / setting.fresh_tasks)
    train, draws = errors(group.samples, 1 if weights.variance is None else share)
    return FreshScores(adaptation, test, train, learned.kls, draws)
