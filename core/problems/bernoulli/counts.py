"""The number of ones in one task, K, and in n tasks, T_n, whose transform is K's to the power n.

The frequencies and sample points that are enough to represent the law of a long sum.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import fft, special

from ...support.arrays import Complexes, Floats, Integers
from ...support.memo import memo
from .environment import Environment
from .laws import binomial_laws, entropy, transform


@dataclass(frozen=True)
class Grid:
    """`size` evenly spaced points that stand for `period` consecutive integers.

    A law without high frequencies is smooth, and a sum over it equals a sum over far fewer
    points. A *lumpy* law, one with spikes, has high frequencies, and needs every integer.
    """

    period: int
    size: int
    harmonics: Integers  # the frequencies that are kept, in cycles per period

    @classmethod
    def covering(cls, width: int, matters: np.ndarray, fineness: float) -> "Grid":
        """For a law `width` wide. `matters` flags the frequencies needed, evenly from 0 to π.

        The step is at most 1/(`fineness` × the highest of them).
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
        return self.period / self.size

    def masses(self, spectra: Complexes) -> Floats:
        """The mass that each point stands for, from rows of values at `harmonics`."""
        full = np.zeros((len(spectra), self.size // 2 + 1), dtype=complex)
        full[:, self.harmonics] = spectra
        return np.asarray(fft.irfft(full, self.size, overwrite_x=True))

    def entropies(self, spectra: Complexes) -> Floats:
        return entropy(self.masses(spectra)) + math.log(self.step)


# Tails and frequencies below e⁻³⁶ are dropped, and the grid's step is about an eighth of the
# narrowest peak's standard deviation. Entropies are then right to 1e-10, as ITMI subtracts them.
_NEGLIGIBLE_NATS = 36.0
_FINENESS = 1.0
_TILTS = np.geomspace(1e-6, 50, 80)  # the values of λ that Chernoff's bound tries


@dataclass(frozen=True)
class CountLaw:
    masses: Floats  # of K = 0, 1, …, m
    power_ceiling: Floats  # an upper bound on |E exp(iωK)|², in even cells of ω from 0 to π
    log_mgf: Floats  # ln E exp(λK), at λ = −_TILTS and at λ = _TILTS

    def window(self, n: int) -> tuple[int, int]:
        """The first value and the width of a range that holds T_n, by Chernoff's bound."""
        below, above = np.min((n * self.log_mgf + _NEGLIGIBLE_NATS) / _TILTS, axis=1)
        first = max(0, math.floor(-below))
        return first, min(n * (self.masses.size - 1), math.ceil(above)) - first + 1

    def grid(self, n: int, widen_by: int = 0) -> Grid:
        matters = self.power_ceiling >= math.exp(-2 * _NEGLIGIBLE_NATS / n)
        return Grid.covering(self.window(n)[1] + widen_by, matters, _FINENESS)

    def total_spectrum(self, n: int, grid: Grid) -> Complexes:
        """The transform of T_n − n·mode(K), as one row.

        Leaving the mode out of the sum keeps the digits of a nearly constant K.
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
        """Points and masses that give E f(T_n) for a smooth f."""
        if n == 0:
            return np.zeros(1), np.ones(1)
        grid = self.grid(n)
        first, width = self.window(n)
        shift = n * int(np.argmax(self.masses)) - first
        offsets = (np.arange(grid.size) * grid.step + shift) % grid.period
        inside = offsets <= width - 1
        return first + offsets[inside], grid.masses(self.total_spectrum(n, grid))[0, inside]

    def total_masses(self, n: int) -> Floats:
        """T_n's law on every integer of its window, with rounding errors of either sign."""
        grid = self.grid(n)
        grid = replace(grid, size=grid.period)
        first, width = self.window(n)
        masses = grid.masses(self.total_spectrum(n, grid))[0]
        return np.asarray(np.roll(masses, n * int(np.argmax(self.masses)) - first)[:width])

    def total_surprise(self, n: int, totals: Integers) -> Floats:
        """−ln P(T_n = total), for totals that were drawn, and so are not far in a tail."""
        masses = self.total_masses(n).take(totals - self.window(n)[0], mode="clip")
        return np.asarray(-np.log(np.clip(masses, 1e-300, 1)))


@memo(size=64)
def count_law(environment: Environment, m: int) -> CountLaw:
    masses = environment.p @ binomial_laws(m, environment.mu, m + 1)
    counts = np.flatnonzero(masses)
    centred = counts - masses[counts] @ counts
    length = 2 ** math.ceil(math.log2(128 * (m + 1)))
    # The power's second derivative is at most 2 Var K, which limits it between the samples.
    power = np.abs(fft.rfft(masses, length)) ** 2
    padded = np.pad(power, 1, mode="edge")
    ceiling = np.maximum(power, np.maximum(padded[:-2], padded[2:]))
    ceiling += masses[counts] @ centred**2 * (2 * np.pi / length) ** 2 / 4
    exponents = np.multiply.outer([-_TILTS, _TILTS], counts) + np.log(masses[counts])
    largest = exponents.max(axis=-1)
    log_mgf = largest + np.log(np.exp(exponents - largest[..., None]).sum(axis=-1))
    return CountLaw(masses, ceiling, log_mgf)


@memo(size=16_384)
def total_entropy(environment: Environment, n: int, m: int) -> float:
    """H(T_n)."""
    law = count_law(environment, m)
    if n == 0 or np.count_nonzero(law.masses) == 1:
        return 0.0
    grid = law.grid(n)
    return max(0.0, float(grid.entropies(law.total_spectrum(n, grid))[0]))
