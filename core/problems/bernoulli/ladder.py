"""The coins' `itmi_cgf` and `itmi_centred`, which `docs/tightness.md` derives.

Each level is a Donsker–Varadhan bound for a function f of a learner's output and its data. At the
environment level these are U and a task's mean D, and at the task level W and a sample Z.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...bounds.donsker_varadhan import donsker_varadhan
from ...support.arrays import Floats
from .counts import count_law
from .environment import Environment
from .laws import binomial_laws, coarsened

_NOISE = 1e-16  # a smaller share of the largest mass is the Fourier transform's rounding error
_FIRST_BINS = 32  # for the output's law; each further try has four times as many
_SETTLED = 1e-7  # the relative change between two tries at which the bound is accepted


@dataclass(frozen=True)
class Law:
    values: Floats
    masses: Floats
    # U's law can have a million values, and every task asks for the same bins.
    _binned: dict[int, "Law"] = field(default_factory=dict)

    @classmethod
    def of(cls, values: Floats, masses: Floats) -> "Law":
        kept = masses > _NOISE * masses.max()
        return cls(values[kept], masses[kept] / masses[kept].sum())

    @cached_property
    def mean(self) -> float:
        return float(self.masses @ self.values)

    @cached_property
    def range(self) -> float:
        return float(np.ptp(self.values))

    def binned(self, bins: int) -> "Law":
        """This law with two points in each of `bins` equal bins, unless it has fewer already."""
        if self.values.size <= 2 * bins or self.range == 0:
            return self
        if bins not in self._binned:
            positions = (self.values - self.values.min()) / self.range * (bins - 1e-9)
            self._binned[bins] = Law(*coarsened(self.values, self.masses, positions))
        return self._binned[bins]


def output_law(environment: Environment, n: int, m: int) -> Law:
    """The law of the meta-learner's output U, the mean of all training samples."""
    totals, masses = count_law(environment, m).total_law(n)
    return Law.of(totals / (n * m), masses)


def environment_level(
    environment: Environment, m: int, alpha: float, u: Law, information: float, centred: bool
) -> float:
    """The bound at the environment level, given the information I(U; D)."""
    d, weight = Law.of(np.arange(m + 1) / m, count_law(environment, m).masses), (1 - alpha) ** 2

    def f(us: Floats, ds: Floats) -> Floats:
        if centred:
            return 2 * weight * (us - environment.mean) * (ds - environment.mean)
        return -weight * (us - ds) ** 2 - ds * (1 - ds)

    return _refined(f, u.binned, u.range, d, 2 * weight * max(d.range, u.range), information)


def task_level(
    mean: float, m: int, alpha: float, u: Law, information: float, centred: bool
) -> float:
    """The bound for the task with this mean, given the information I(W; Z)."""
    d = Law.of(np.arange(m + 1) / m, binomial_laws(m, [mean], m + 1)[0])
    z = Law.of(np.array([0.0, 1.0]), np.array([1 - mean, mean]))
    centre = alpha * mean + (1 - alpha) * u.mean

    def w(bins: int) -> Law:
        shared = u.binned(bins)
        values = np.add.outer(alpha * d.values, (1 - alpha) * shared.values)
        return Law(values.ravel(), np.outer(d.masses, shared.masses).ravel()).binned(bins)

    def f(ws: Floats, zs: Floats) -> Floats:
        return 2 * (ws - centre) * (zs - mean) if centred else -((ws - zs) ** 2)

    return _refined(f, w, alpha * d.range + (1 - alpha) * u.range, z, 2.0, information)


def _refined(
    f: Callable[[Floats, Floats], Floats],
    output: Callable[[int], Law],
    output_range: float,
    data: Law,
    steepest: float,
    information: float,
) -> float:
    """The bound under the product of the two laws. `steepest` limits f's slope in the output.

    The output's bins are narrowed until λf changes by less than ¼ across one, the bound settles,
    no finer law exists, or f has over 2²⁰ values.
    """
    if information <= 0:
        return 0.0
    bins, size, coarser = _FIRST_BINS, 0, np.inf
    while True:
        law = output(bins)
        values = f(law.values[:, None], data.values).ravel()
        bound, lambda_ = donsker_varadhan(
            values, np.outer(law.masses, data.masses).ravel(), information
        )
        fine = steepest * output_range == 0 or lambda_ * steepest * output_range < 0.25 * bins
        settled = abs(bound - coarser) <= _SETTLED * bound
        if fine or settled or law.values.size == size or values.size > 2**20:
            return bound
        bins, size, coarser = 4 * bins, law.values.size, bound
