"""The MI, ITMI and CMI terms of the learner, from the true distributions, cached per point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...bounds.quantities import TermValues
from ...support.arrays import Floats
from ...support.memo import memo
from . import ladder
from .counts import count_law, total_entropy
from .environment import Environment
from .laws import binomial_laws
from .leak import leaks
from .mixed_pairs import mean_leak
from .selection_entropy import selection_entropy


class Point(NamedTuple):
    """All that an information term depends on: no δ, C1, C2 or KL value."""

    environment: Environment
    n: int
    m: int
    alpha: float


def task_laws(environment: Environment, m: int) -> tuple[Floats, Floats]:
    """The law of each task's count over m samples, then over m − 1, and each leak's tolerance."""
    tasks = len(environment.means)
    laws = binomial_laws(np.repeat([m, m - 1], tasks), np.tile(environment.mu, 2), m + 1)
    return laws, np.full(2 * tasks, 1e-13)


@memo(size=16_384)
def task_leaks(point: Point) -> Floats:
    """Rows: leak(Bin(m, μ_τ)) and leak(Bin(m − 1, μ_τ))."""
    environment, n, m, alpha = point
    return leaks(*task_laws(environment, m), count_law(environment, m), n, alpha).reshape(2, -1)


@memo(size=16_384)
def selection_leak(point: Point) -> float:
    """CMI's task term, given the held-out task's supersample alone."""
    return mean_leak(*point)


@memo(size=16_384)
def ladder_levels(point: Point, centred: bool) -> tuple[float, float]:
    """The environment and task parts of `itmi_centred`, or else of `itmi_cgf`."""
    environment, n, m, alpha = point
    terms, u = BernoulliInformation([point]).itmi(), ladder.output_law(environment, n, m)
    pairs = zip(environment.means, terms.task[0].tolist(), strict=True)
    tasks = [ladder.task_level(mean, m, alpha, u, leak, centred) for mean, leak in pairs]
    across = ladder.environment_level(
        environment, m, alpha, u, float(terms.environment[0]), centred
    )
    return across, float(environment.p @ tasks)


@dataclass(frozen=True)
class BernoulliInformation:
    """The terms at several points of one environment."""

    points: Sequence[Point]

    def mi(self) -> TermValues:
        return self._per_task(self._total_entropies(0), self._task_leaks()[:, 0])

    def itmi(self) -> TermValues:
        whole, less_one = self._task_leaks().transpose(1, 0, 2)
        return self._per_task(self._total_entropies(0) - self._total_entropies(1), whole - less_one)

    def cmi(self) -> TermValues:
        estimates = [selection_entropy(p.environment, p.n, p.m) for p in self.points]
        return TermValues(
            environment=np.array([estimate.value for estimate in estimates]),
            task=np.array([[selection_leak(point)] for point in self.points]),
            weights=np.ones(1),
            environment_se=np.array([estimate.standard_error for estimate in estimates]),
        )

    def cgf(self, centred: bool = False) -> TermValues:
        levels = np.array([ladder_levels(point, centred) for point in self.points])
        return TermValues(levels[:, 0], levels[:, 1:], np.ones(1))

    def centred(self) -> TermValues:
        return self.cgf(centred=True)

    def _total_entropies(self, fewer: int) -> Floats:
        return np.array([total_entropy(p.environment, p.n - fewer, p.m) for p in self.points])

    def _task_leaks(self) -> Floats:
        return np.array([task_leaks(point) for point in self.points])

    def _per_task(self, environment: Floats, task: Floats) -> TermValues:
        weights = self.points[0].environment.p
        return TermValues(np.maximum(environment, 0), np.maximum(task, 0), weights)
