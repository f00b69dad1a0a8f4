"""The search that both levels make: an even pick among the candidates that pass every trial.

Expectations under many binomial laws at once. Chances are given by their logarithms.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from ...support.arrays import Floats, Integers

_BATCH = 2048  # laws summed at once, to limit memory
_LOG_OF_NEVER = -1e200  # stands for ln 0, so that a count of 0 times it is 0


def log_complement(log_chance: Floats) -> Floats:
    """ln(1 − p) from ln p, with full precision near both 0 and 1."""
    with np.errstate(divide="ignore"):
        near_one, near_zero = np.log(-np.expm1(log_chance)), np.log1p(-np.exp(log_chance))
    return np.maximum(np.where(log_chance > -np.log(2), near_one, near_zero), _LOG_OF_NEVER)


def log_of_sparing(chance: Floats) -> Floats:
    """ln(1 − p) from p."""
    return np.asarray(np.maximum(special.log1p(-chance), _LOG_OF_NEVER))


@dataclass(frozen=True)
class Binomials:
    """Several laws in flat arrays. `counts[i]` has the mass `masses[i]` in the law `laws[i]`."""

    laws: Integers
    counts: Floats
    masses: Floats

    @classmethod
    def of(cls, trials: Floats, log_chance: Floats, per_deviation: float = 3) -> "Binomials":
        """Each law over its mean ± (12 standard deviations + 40).

        A wide law keeps only evenly spaced counts, at least `per_deviation` to a standard
        deviation. This is the trapezoidal rule on a bell curve: with three, it changes the mean
        of a smooth function by less than rounding does.
        """
        log_miss = log_complement(log_chance)
        mean = trials * np.exp(log_chance)
        deviation = np.sqrt(mean * np.exp(log_miss))
        low = np.maximum(np.floor(mean - 12 * deviation - 40), 0)
        high = np.minimum(np.ceil(mean + 12 * deviation + 40), trials)
        stride = np.maximum(np.floor(deviation / per_deviation), 1)
        sizes = ((high - low) // stride).astype(np.int64) + 1
        starts, laws = np.cumsum(sizes) - sizes, np.repeat(np.arange(sizes.size), sizes)
        hits = low[laws] + stride[laws] * (np.arange(laws.size) - starts[laws])
        misses = trials[laws] - hits
        logs = hits * log_chance[laws] + misses * log_miss[laws]
        logs -= special.gammaln(hits + 1) + special.gammaln(misses + 1)
        masses = np.exp(logs - np.maximum.reduceat(logs, starts)[laws])
        return cls(laws, hits, masses / np.add.reduceat(masses, starts)[laws])


def expectation(
    function: Callable[..., Floats], trials: Floats, log_chance: Floats, *others: Floats
) -> Floats:
    """E function(count, trials, *others) at each point, for count ~ Bin(trials, chance)."""
    # Along a sweep of n, every point asks the same question of the task level.
    rows, places = np.unique(
        np.column_stack([trials, log_chance, *others]), axis=0, return_inverse=True
    )
    means = []
    for start in range(0, len(rows), _BATCH):
        batch_trials, batch_chance, *rest = rows[start : start + _BATCH].T
        found = Binomials.of(batch_trials, batch_chance)
        values = function(found.counts, *(x[found.laws] for x in (batch_trials, *rest)))
        means.append(np.bincount(found.laws, found.masses * values))
    return np.asarray(np.concatenate(means)[places.ravel()], dtype=float)


_SERIES_BELOW = 0.01  # expected rivals; the closed form loses its digits as they near 0
_SERIES_TERMS = 7  # the next one is below 10⁻¹⁹ of the first
_TINY = 1e-300


@dataclass(frozen=True)
class Elimination:
    """One of the `candidates` always passes. Each of its rivals passes each of the `trials`
    independently, with the chance whose logarithm is `log_pass`."""

    candidates: Floats
    log_pass: Floats
    trials: Floats

    @property
    def log_survival(self) -> Floats:
        """ln of the chance that a rival passes every trial."""
        return self.trials * self.log_pass

    def wrong(self) -> Floats:
        """The chance that a rival is picked."""
        return _wrong(self.candidates - 1, np.exp(self.log_survival))

    def kl(self) -> Floats:
        """E KL(the pick's law ‖ the uniform law), in nats."""
        return expectation(
            lambda left, rivals: np.log1p((rivals - left) / (1 + left)),
            self.candidates - 1,
            self.log_survival,
        )

    def information(self, one_trial: bool) -> Floats:
        """I(pick; all trials) or I(pick; one trial), in nats.

        It is the mean KL divergence of the pick's law given those trials from its law without
        them, summed over the right candidate, the rivals that pass and the rivals that fail. No
        term is negative, so a tiny information keeps the digits that a difference of entropies
        would lose.
        """

        def of_those_that_pass(
            left: Floats, rivals: Floats, later: Floats, wrong: Floats
        ) -> Floats:
            given, before = _wrong(left, later), wrong * (left / np.maximum(rivals, 1))
            return divergence(1 - given, 1 - wrong) + divergence(given, before)

        seen, wrong = 1 if one_trial else self.trials, self.wrong()
        log_seen, later = seen * self.log_pass, np.exp((self.trials - seen) * self.log_pass)
        passing = expectation(of_those_that_pass, self.candidates - 1, log_seen, later, wrong)
        return np.asarray(passing - wrong * np.expm1(log_seen))


def divergence(p: Floats, q: Floats) -> Floats:
    """p ln(p/q) − p + q, whose sum over outcomes is a KL divergence. Unlike SciPy's `kl_div`,
    it stays accurate where p is close to q."""
    excess = np.maximum((p - q) / np.maximum(q, _TINY), np.nextafter(-1, 0))
    return np.asarray(np.maximum(p * np.log1p(excess) - (p - q), 0))


def _wrong(rivals: Floats, survival: Floats) -> Floats:
    """E B/(1 + B), for B ~ Bin(rivals, survival)."""
    few = rivals * survival < _SERIES_BELOW
    wrong = np.empty(few.shape)
    everyone, chance = rivals[~few] + 1, survival[~few]
    wrong[~few] = 1 + np.expm1(everyone * special.log1p(-chance)) / (everyone * chance)
    # The series is the sum over k ≥ 1 of −C(rivals, k)·(−survival)ᵏ/(k + 1).
    rivals, chance, series = rivals[few], survival[few], np.zeros(few.sum())
    for k in range(_SERIES_TERMS, 0, -1):
        series = np.maximum(rivals - k + 1, 0) * chance / k * (1 / (k + 1) - series)
    wrong[few] = series
    return wrong
