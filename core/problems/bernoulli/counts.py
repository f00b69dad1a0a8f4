"""The distribution and the entropy of the number of ones in the coin problem's training set.

A task is a coin that is flipped m times, and K is its count of ones. T_n is the total of n
independent tasks' counts, so its Fourier transform (its "spectrum") is K's to the power n. T_n can
take millions of values, so only the range and the frequencies that matter are kept, in a `Grid`. A
"law" is a probability distribution. `leak` and `selection_entropy` build on this.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import fft, special

from ...support.arrays import Complexes, Floats, Integers
from ...support.memo import memo
from .environment import Environment
from .laws import binomial_laws, entropy, transform

# Tails and frequencies below e⁻³⁶ are dropped, and the grid's step is about an eighth of the
# narrowest peak's standard deviation. Entropies are then right to 1e-10. The ITMI bound needs that
# accuracy, because it subtracts two entropies that are nearly equal.
_NEGLIGIBLE_NATS = 36.0
_FINENESS = 1.0
# Chernoff's bound, P(T_n ≥ t) ≤ exp(n ln E exp(λK) − λt), is tried at these values of λ.
_TILTS = np.geomspace(1e-6, 50, 80)


@dataclass(frozen=True)
class Grid:
    """Evenly spaced points that stand for a longer run of consecutive integers.

    A law without high frequencies is smooth, and a sum over it equals a sum over far fewer points.
    A "lumpy" law, one with spikes, has high frequencies and needs every integer.

    Attributes:
        period: How many integers the grid covers. Values beyond them wrap around.
        size: How many points stand for those integers.
        harmonics: The frequencies that are kept, in cycles per period.
    """

    period: int
    size: int
    harmonics: Integers

    @classmethod
    def covering(cls, width: int, matters: np.ndarray, fineness: float) -> "Grid":
        """Return a grid that is wide and fine enough for a law.

        Args:
            width: How many consecutive integers hold the law.
            matters: Whether each frequency is needed, for evenly spaced frequencies from 0 to π.
            fineness: The grid's step is at most 1/(fineness × the highest frequency needed), but is
                never below 1.
        """
        cells = matters.size - 1
        highest = math.pi * min(1.0, (np.flatnonzero(matters)[-1] + 0.5) / cells)
        period = fft.next_fast_len(width, real=True)
        size = min(period, fft.next_fast_len(int(period * highest * fineness) + 8, real=True))
        harmonics = np.arange(min(int(period * highest / (2 * math.pi)) + 1, size // 2) + 1)
        nearest_cell = np.rint(harmonics * (2 * cells / period)).astype(int)
        return cls(period, size, harmonics[matters[nearest_cell]])

    @property
    def step(self) -> float:
        """Return how many integers each point stands for."""
        return self.period / self.size

    def masses(self, spectra: Complexes) -> Floats:
        """Return each law's mass at every point, by inverting its Fourier transform.

        Each row of `spectra` is one law's transform at `harmonics`.
        """
        full = np.zeros((len(spectra), self.size // 2 + 1), dtype=complex)
        full[:, self.harmonics] = spectra
        return np.asarray(fft.irfft(full, self.size, overwrite_x=True))

    def entropies(self, spectra: Complexes) -> Floats:
        """Return the entropy, on the integers, of the law behind each row of `spectra`.

        Each point's mass is spread over `step` integers, which adds ln(step) to the entropy.
        """
        return entropy(self.masses(spectra)) + math.log(self.step)


@dataclass(frozen=True)
class CountLaw:
    """The law of one task's count K, with what is needed to find the law of the total T_n.

    Attributes:
        masses: The probabilities of K = 0, 1, …, m.
        power_ceiling: An upper bound on |E exp(iωK)|² around each of many evenly spaced frequencies
            ω from 0 to π. It shows which frequencies survive in T_n.
        log_mgf: ln E exp(λK), with one row for λ = −_TILTS and one for λ = _TILTS.
    """

    masses: Floats
    power_ceiling: Floats
    log_mgf: Floats

    def window(self, n: int) -> tuple[int, int]:
        """Return the first value and the width of a range that holds all but T_n's far tails.

        By Chernoff's bound, each tail outside the range has a mass of at most e⁻³⁶.
        """
        below, above = np.min((n * self.log_mgf + _NEGLIGIBLE_NATS) / _TILTS, axis=1)
        first = max(0, math.floor(-below))
        return first, min(n * (self.masses.size - 1), math.ceil(above)) - first + 1

    def grid(self, n: int, widen_by: int = 0) -> Grid:
        """Return a grid for T_n, with room for `widen_by` more integers if a count is added."""
        matters = self.power_ceiling >= math.exp(-2 * _NEGLIGIBLE_NATS / n)
        return Grid.covering(self.window(n)[1] + widen_by, matters, _FINENESS)

    def total_spectrum(self, n: int, grid: Grid) -> Complexes:
        """Return the Fourier transform of T_n − n·mode(K) on the grid, as one row.

        K's transform is written as 1 + a deviation, to which the mode adds nothing. The power n is
        then taken with log1p, which keeps the digits of a nearly constant K.
        """
        mode = int(np.argmax(self.masses))
        others = np.flatnonzero(self.masses)
        others = others[others != mode]
        masses = self.masses[others]
        deviation = transform(masses[None], others - mode, grid.harmonics, grid.period)
        deviation -= deviation[0, 0]
        with np.errstate(divide="ignore", invalid="ignore"):
            log_spectrum = special.log1p(deviation)
        return np.asarray(np.exp(n * log_spectrum.real) * np.exp(1j * n * log_spectrum.imag))

    def total_law(self, n: int) -> tuple[Floats, Floats]:
        """Return points and masses whose weighted sum of a smooth function f is E f(T_n).

        The points are those of the grid, so they need not be integers.
        """
        if n == 0:
            return np.zeros(1), np.ones(1)
        grid = self.grid(n)
        first, width = self.window(n)
        shift = n * int(np.argmax(self.masses)) - first
        offsets = (np.arange(grid.size) * grid.step + shift) % grid.period
        inside = offsets <= width - 1
        return first + offsets[inside], grid.masses(self.total_spectrum(n, grid))[0, inside]

    def total_masses(self, n: int) -> Floats:
        """Return T_n's mass at every integer of its `window`.

        Rounding errors can make the smallest masses negative.
        """
        grid = self.grid(n)
        grid = replace(grid, size=grid.period)
        first, width = self.window(n)
        masses = grid.masses(self.total_spectrum(n, grid))[0]
        return np.asarray(np.roll(masses, n * int(np.argmax(self.masses)) - first)[:width])

    def total_surprise(self, n: int, totals: Integers) -> Floats:
        """Return −ln P(T_n = total) for each total.

        The result is accurate only away from the far tails, as it is for totals drawn at random.
        """
        masses = self.total_masses(n).take(totals - self.window(n)[0], mode="clip")
        return np.asarray(-np.log(np.clip(masses, 1e-300, 1)))


@memo(size=64)
def count_law(environment: Environment, m: int) -> CountLaw:
    """Return the law of the count of ones in m flips of a coin drawn from the environment."""
    masses = environment.p @ binomial_laws(m, environment.mu, m + 1)
    counts = np.flatnonzero(masses)
    centred = counts - masses[counts] @ counts
    length = 2 ** math.ceil(math.log2(128 * (m + 1)))
    # The power is known only at the sampled frequencies. Its second derivative is at most 2 Var K,
    # which limits how far it can rise between them.
    power = np.abs(fft.rfft(masses, length)) ** 2
    padded = np.pad(power, 1, mode="edge")
    ceiling = np.maximum(power, np.maximum(padded[:-2], padded[2:]))
    ceiling += masses[counts] @ centred**2 * (2 * np.pi / length) ** 2 / 4
    exponents = np.multiply.outer([-_TILTS, _TILTS], counts) + np.log(masses[counts])
    # Taking out the largest exponent keeps the sum from overflowing.
    largest = exponents.max(axis=-1)
    log_mgf = largest + np.log(np.exp(exponents - largest[..., None]).sum(axis=-1))
    return CountLaw(masses, ceiling, log_mgf)


@memo(size=16_384)
def total_entropy(environment: Environment, n: int, m: int) -> float:
    """Return the entropy H(T_n) of the total count of n tasks with m samples each, in nats."""
    law = count_law(environment, m)
    if n == 0 or np.count_nonzero(law.masses) == 1:
        return 0.0
    grid = law.grid(n)
    return max(0.0, float(grid.entropies(law.total_spectrum(n, grid))[0]))
