"""What meta-training minimises: the catalogue's bounds and two more, with their derivatives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...bounds.bound import Bound
from ...bounds.pac_bayes import AMIT_MEIR, CATONI, KL, PENTINA, ROTHFUSS
from ...bounds.parameters import SIZES_AND_CONSTANTS
from ...bounds.quantities import Inputs, Parts
from ...support.arrays import Floats
from .setting import ClassificationSetting


@dataclass(frozen=True)
class Statistics:
    """Each task's ê_i and KL_i, and their means and the setting as the catalogue takes them."""

    losses: Floats
    kls: Floats
    means: Inputs

    @classmethod
    def of(
        cls, setting: ClassificationSetting, losses: Floats, kls: Floats, kl_env: float
    ) -> "Statistics":
        values = {name: getattr(setting, name) for name in SIZES_AND_CONSTANTS}
        values |= {"train_loss": losses.mean(), "kl_task": kls.mean(), "kl_env": kl_env}
        values |= {"chi_tasks": 1, "chi_samples": 1}
        arrays = {name: np.array([value], dtype=float) for name, value in values.items()}
        return cls(losses, kls, Inputs(**arrays, terms={}))


@dataclass(frozen=True)
class Derivatives:
    """An objective's derivatives in each ê_i, each KL_i and K. One entry may serve all tasks."""

    loss: Floats
    kl: Floats
    kl_env: Floats


@dataclass(frozen=True)
class Objective:
    parts: Callable[[Statistics], Parts]
    slopes: Callable[[Statistics, Parts], Derivatives]


# √ê has an infinite slope at 0, and a batch's loss can round to 0, so slopes use at least this.
_LEAST_LOSS = 1e-8


def _catoni(x: Inputs, parts: Parts) -> Derivatives:
    a1, a2 = parts.intermediates["a1"], parts.intermediates["a2"]
    by_total = a1 * x.c2 / (x.c2 - 1) / (x.n * x.m)
    return Derivatives(a1 * a2 / x.n, by_total, by_total + x.c1 / (x.c1 - 1) / x.n)


def _kl(x: Inputs, parts: Parts) -> Derivatives:
    samples = x.n * x.m
    root = np.sqrt(
        parts.intermediates["delta_2"] / (2 * samples * np.maximum(x.train_loss, _LEAST_LOSS))
    )
    by_total = (1 / (2 * root) + 2) / samples
    return Derivatives((1 + root) / x.n, by_total, by_total + 1 / (4 * x.n * parts.environment))


def _linear(x: Inputs, parts: Parts) -> Derivatives:
    """Pentina's and Rothfuss's bounds differ only in terms that training cannot change."""
    by_total = 1 / (x.n * np.sqrt(x.m))
    return Derivatives(1 / x.n, by_total, by_total + 1 / np.sqrt(x.n))


def _amit_meir(x: Inputs, parts: Parts) -> Derivatives:
    by_task = 1 / (4 * (x.m - 1) * parts.task)
    return Derivatives(1 / x.n, by_task / x.n, by_task + 1 / (4 * (x.n - 1) * parts.environment))


def _from_catalogue(bound: Bound, slopes: Callable[[Inputs, Parts], Derivatives]) -> Objective:
    return Objective(
        lambda statistics: bound.at(statistics.means),
        lambda statistics, parts: slopes(statistics.means, parts),
    )


def _seeger(statistics: Statistics) -> Parts:
    """Amit & Meir's environment term, and a relaxed kl bound in each task."""
    x = statistics.means
    epsilon = (x.kl_env + statistics.kls + x.log_over_delta(4 * x.n * np.sqrt(x.m))) / x.m
    task = np.mean(2 * epsilon + np.sqrt(2 * epsilon * statistics.losses), keepdims=True)
    environment = AMIT_MEIR.function(x).environment
    return Parts(x.train_loss, environment, task, {"epsilon": epsilon})


def _seeger_slopes(statistics: Statistics, parts: Parts) -> Derivatives:
    x = statistics.means
    root = np.sqrt(
        parts.intermediates["epsilon"] / (2 * np.maximum(statistics.losses, _LEAST_LOSS))
    )
    by_kl = (2 + 1 / (2 * root)) / (x.n * x.m)
    return Derivatives(
        (1 + root) / x.n, by_kl, by_kl.sum() + 1 / (4 * (x.n - 1) * parts.environment)
    )


def _vb(statistics: Statistics) -> Parts:
    """The negative ELBO, summed over all samples."""
    x = statistics.means
    return Parts(x.n * x.m * x.train_loss, x.kl_env, x.n * x.kl_task)


def _vb_slopes(statistics: Statistics, parts: Parts) -> Derivatives:
    return Derivatives(statistics.means.m, np.ones(1), np.ones(1))


OBJECTIVES = {
    CATONI.id: _from_catalogue(CATONI, _catoni),
    KL.id: _from_catalogue(KL, _kl),
    PENTINA.id: _from_catalogue(PENTINA, _linear),
    ROTHFUSS.id: _from_catalogue(ROTHFUSS, _linear),
    AMIT_MEIR.id: _from_catalogue(AMIT_MEIR, _amit_meir),
    "seeger": Objective(_seeger, _seeger_slopes),
    "vb": Objective(_vb, _vb_slopes),
}
