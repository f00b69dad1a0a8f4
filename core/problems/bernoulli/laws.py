"""Laws on the integers: binomials, entropies and Fourier transforms.

Replaces a law on many points by one on few, with nearly the same means of smooth functions.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, special

from ...support.arrays import Complexes, Floats, Integers

_TINY = float(np.finfo(float).tiny)
_MOST_ENTRIES = 2**21  # in one temporary array, to limit memory


def binomial_laws(trials: ArrayLike, chances: ArrayLike, size: int) -> Floats:
    """One row per (trials, chance): the masses of 0, 1, …, size − 1."""
    trials, chances = np.broadcast_arrays(np.asarray(trials, int), np.asarray(chances, float))
    trials, chances, ones = trials[:, None], chances[:, None], np.arange(size)
    zeros = np.maximum(trials - ones, 0)
    log_factorial = special.gammaln(np.arange(size) + 1)
    log_mass = log_factorial[trials] - log_factorial[ones] - log_factorial[zeros]
    log_mass += special.xlogy(ones, chances) + special.xlog1py(zeros, -chances)
    masses = np.where(ones <= trials, np.exp(log_mass), 0.0)
    return np.asarray(masses / masses.sum(axis=1, keepdims=True))


def entropy(masses: Floats) -> Floats:
    """Entropy along the last axis, in nats.

    A Fourier transform leaves noise of either sign where a mass is 0. Its sign is kept, so that
    it cancels; clipping it would bias the sum.
    """
    logs = np.abs(masses)
    logs += _TINY
    np.log(logs, out=logs)
    return np.asarray(-np.einsum("...i,...i->...", masses, logs))


def phases(positions: Integers, harmonics: Integers, period: int) -> Complexes:
    """exp(−2πi·position·harmonic/period), reduced in integers so that no digit is lost."""
    turns = np.multiply.outer(positions, harmonics) % period
    if turns.size > 2 * period:
        return np.asarray(np.exp(np.arange(period) * (-2j * np.pi / period)).take(turns))
    return np.asarray(np.exp(turns * (-2j * np.pi / period)))


def is_direct(rows: int, table_size: float, period: float) -> bool:
    """Whether a table of phases is quicker than an FFT of each row. The constants are tuned."""
    return table_size * (4 + rows / 40) < rows * period


def transform(masses: Floats, positions: Integers, harmonics: Integers, period: int) -> Complexes:
    """Each row's Fourier transform at `harmonics`, directly or by an FFT, whichever is cheaper."""
    rows = len(masses)
    if is_direct(rows, positions.size * harmonics.size, period):
        parts = np.array_split(harmonics, 1 + positions.size * harmonics.size // _MOST_ENTRIES)
        tables = (phases(positions, part, period).view(np.float64) for part in parts)
        return np.concatenate([masses @ table for table in tables], axis=1).view(np.complex128)
    spectra = []
    for batch in np.array_split(masses, min(rows, 1 + rows * period // _MOST_ENTRIES)):
        spread = np.zeros((len(batch), period))
        np.add.at(spread.T, positions % period, batch.T)
        spectra.append(fft.rfft(spread)[:, harmonics])
    return np.concatenate(spectra)


def coarsened(values: Floats, masses: Floats, positions: Floats) -> tuple[Floats, Floats]:
    """Gauss's two-point rule in each bin, which keeps the bin's first three moments.

    Values whose `positions` have the same whole part share a bin.
    """
    kept = masses > 1e-18 * masses.max()
    values, masses, bins = values[kept], masses[kept], np.floor(positions[kept]).astype(int)
    bins -= bins.min()
    bins = (np.cumsum(np.bincount(bins) > 0) - 1)[bins]
    mass = np.bincount(bins, masses)
    mean = np.bincount(bins, masses * values) / mass
    centred = values - mean[bins]
    squares = masses * centred**2
    # The floor keeps a bin of one value from dividing by 0.
    variance = np.bincount(bins, squares) / mass + (1e-14 * np.abs(values).max()) ** 2 + 1e-200
    lean = np.bincount(bins, squares * centred) / mass / (2 * variance)
    reach = np.sqrt(variance + lean**2)
    points = np.concatenate([mean + lean - reach, mean + lean + reach])
    weights = np.concatenate([mass * (1 + lean / reach), mass * (1 - lean / reach)]) / 2
    return np.clip(points, values.min(), values.max()), weights
