"""The coin problem's two tightest information bounds, `itmi_cgf` and `itmi_centred`.

They are the last rungs of the "ladder" of ever tighter bounds that `docs/tightness.md` derives.
Each adds two Donsker–Varadhan bounds, which limit how far the mean of a function f(output, data)
can be above its mean for an independent output and data. At the environment level these are the
meta-learner's output U and one task's sample mean D. At the task level they are the prediction W =
αD + (1 − α)U and one sample Z. For `itmi_cgf`, f is minus the squared loss. `itmi_centred` keeps
only the term of f that depends on both variables.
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

# A smaller share of the largest mass than this is the Fourier transform's rounding error.
_NOISE = 1e-16
# The output's distribution is first put into this many bins. Each further try has four times more.
_FIRST_BINS = 32
# The bound is accepted once it changes by no more than this share between two tries.
_SETTLED = 1e-7


@dataclass(frozen=True)
class Law:
    """A probability distribution on finitely many values, with the mass of each."""

    values: Floats
    masses: Floats
    # The results of `binned` are cached, since U can take a million values and every task asks for
    # the same bins.
    _binned: dict[int, "Law"] = field(default_factory=dict)

    @classmethod
    def of(cls, values: Floats, masses: Floats) -> "Law":
        """Return the law without the values whose mass is only rounding error."""
        kept = masses > _NOISE * masses.max()
        return cls(values[kept], masses[kept] / masses[kept].sum())

    @cached_property
    def mean(self) -> float:
        return float(self.masses @ self.values)

    @cached_property
    def range(self) -> float:
        """Return the distance from the smallest value to the largest."""
        return float(np.ptp(self.values))

    def binned(self, bins: int) -> "Law":
        """Return a close likeness of this law with two points in each of `bins` equal bins.

        A law that has no more points than that is returned as it is.
        """
        if self.values.size <= 2 * bins or self.range == 0:
            return self
        if bins not in self._binned:
            positions = (self.values - self.values.min()) / self.range * (bins - 1e-9)
            self._binned[bins] = Law(*coarsened(self.values, self.masses, positions))
        return self._binned[bins]


def output_law(environment: Environment, n: int, m: int) -> Law:
    """Return the law of U, the mean of all samples in n training tasks with m samples each."""
    totals, masses = count_law(environment, m).total_law(n)
    return Law.of(totals / (n * m), masses)


def environment_level(
    environment: Environment, m: int, alpha: float, u: Law, information: float, centred: bool
) -> float:
    """Return the bound on the environment-level gap.

    `u` is the law of U, `information` is I(U; D) in nats, and `centred` chooses `itmi_centred` over
    `itmi_cgf`.
    """
    d, weight = Law.of(np.arange(m + 1) / m, count_law(environment, m).masses), (1 - alpha) ** 2

    def f(us: Floats, ds: Floats) -> Floats:
        if centred:
            return 2 * weight * (us - environment.mean) * (ds - environment.mean)
        return -weight * (us - ds) ** 2 - ds * (1 - ds)

    return _refined_bound(f, u.binned, u.range, d, 2 * weight * max(d.range, u.range), information)


def task_level(
    mean: float, m: int, alpha: float, u: Law, information: float, centred: bool
) -> float:
    """Return the bound on the task-level gap for the coin whose chance of a 1 is `mean`.

    `u` is the law of U, `information` is I(W; Z) in nats, and `centred` chooses `itmi_centred` over
    `itmi_cgf`.
    """
    d = Law.of(np.arange(m + 1) / m, binomial_laws(m, [mean], m + 1)[0])
    z = Law.of(np.array([0.0, 1.0]), np.array([1 - mean, mean]))
    centre = alpha * mean + (1 - alpha) * u.mean

    def prediction_law(bins: int) -> Law:
        binned_u = u.binned(bins)
        values = np.add.outer(alpha * d.values, (1 - alpha) * binned_u.values)
        return Law(values.ravel(), np.outer(d.masses, binned_u.masses).ravel()).binned(bins)

    def f(ws: Floats, zs: Floats) -> Floats:
        return 2 * (ws - centre) * (zs - mean) if centred else -((ws - zs) ** 2)

    return _refined_bound(
        f, prediction_law, alpha * d.range + (1 - alpha) * u.range, z, 2.0, information
    )


def _refined_bound(
    f: Callable[[Floats, Floats], Floats],
    output: Callable[[int], Law],
    output_range: float,
    data: Law,
    steepest: float,
    information: float,
) -> float:
    """Return the Donsker–Varadhan bound for f, binning the output no more finely than is needed.

    The bins are narrowed until λf changes by less than ¼ across one (λ is the bound's best
    multiplier), the bound settles, no finer law exists, or f has over 2²⁰ values.

    Args:
        f: The function of the output and the data.
        output: Given a number of bins, it returns the output's law in those bins.
        output_range: The distance from the smallest output to the largest.
        data: The law of the data.
        steepest: An upper bound on the slope of f in the output.
        information: The mutual information of the output and the data, in nats.
    """
    if information <= 0:
        return 0.0
    bins, previous_size, previous_bound = _FIRST_BINS, 0, np.inf
    while True:
        law = output(bins)
        values = f(law.values[:, None], data.values).ravel()
        bound, lambda_ = donsker_varadhan(
            values, np.outer(law.masses, data.masses).ravel(), information
        )
        fine = steepest * output_range == 0 or lambda_ * steepest * output_range < 0.25 * bins
        settled = abs(bound - previous_bound) <= _SETTLED * bound
        if fine or settled or law.values.size == previous_size or values.size > 2**20:
            return bound
        bins, previous_size, previous_bound = 4 * bins, law.values.size, bound
