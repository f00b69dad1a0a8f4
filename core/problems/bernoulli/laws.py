"""Array tools for discrete probability distributions, shared by the coin problem's numerics.

A "law" is a probability distribution, stored as an array of its masses. This module builds binomial
laws, and computes entropies and Fourier transforms of laws on the integers. A "harmonic" is a
frequency, counted in whole cycles per `period` integers. `coarsened` replaces a law on many points
by one on few points.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, special

from ...support.arrays import Complexes, Floats, Integers

_TINY = float(np.finfo(float).tiny)
# A temporary array holds about this many entries at most, which limits the memory in use.
_MOST_ENTRIES = 2**21


def binomial_laws(trials: ArrayLike, chances: ArrayLike, size: int) -> Floats:
    """Return the masses of Binomial(trials, chance) at 0, 1, …, size − 1, one law in each row.

    `trials` and `chances` are broadcast together into one dimension. `size` must be above every
    number of trials.
    """
    trials, chances = np.broadcast_arrays(np.asarray(trials, int), np.asarray(chances, float))
    trials, chances, successes = trials[:, None], chances[:, None], np.arange(size)
    failures = np.maximum(trials - successes, 0)
    log_factorial = special.gammaln(np.arange(size) + 1)
    log_mass = log_factorial[trials] - log_factorial[successes] - log_factorial[failures]
    log_mass += special.xlogy(successes, chances) + special.xlog1py(failures, -chances)
    masses = np.where(successes <= trials, np.exp(log_mass), 0.0)
    return np.asarray(masses / masses.sum(axis=1, keepdims=True))


def entropy(masses: Floats) -> Floats:
    """Return the entropy −Σ p ln p along the last axis, in nats.

    A Fourier transform leaves rounding noise of either sign where a mass should be 0. Such a mass
    keeps its sign here, so that the noise cancels. Clipping it at 0 would bias the sum.
    """
    logs = np.abs(masses)
    logs += _TINY
    np.log(logs, out=logs)
    return np.asarray(-np.einsum("...i,...i->...", masses, logs))


def phases(positions: Integers, harmonics: Integers, period: int) -> Complexes:
    """Return the table exp(−2πi·position·harmonic/period), with a row for each position.

    Each product is first reduced modulo `period` in integers, so that a large one loses no digits.
    """
    turns = np.multiply.outer(positions, harmonics) % period
    if turns.size > 2 * period:
        # Only `period` different values exist, so a large table looks them up.
        return np.asarray(np.exp(np.arange(period) * (-2j * np.pi / period)).take(turns))
    return np.asarray(np.exp(turns * (-2j * np.pi / period)))


def is_direct(rows: int, table_size: float, period: float) -> bool:
    """Return whether multiplying by a table of `phases` is quicker than an FFT of each row.

    `table_size` is the number of positions times the number of harmonics. The constants are tuned
    by timing.
    """
    return table_size * (4 + rows / 40) < rows * period


def transform(masses: Floats, positions: Integers, harmonics: Integers, period: int) -> Complexes:
    """Return the Fourier transform Σ mass·exp(−2πi·position·harmonic/period) of each row.

    Column j of `masses` is the mass at `positions[j]`, and the result has a column for each of
    `harmonics`. It is computed by a matrix product or by an FFT, whichever is quicker. The
    harmonics must lie between 0 and `period` / 2, since the FFT of real masses gives no others.
    """
    rows = len(masses)
    if is_direct(rows, positions.size * harmonics.size, period):
        chunks = np.array_split(harmonics, 1 + positions.size * harmonics.size // _MOST_ENTRIES)
        # Viewing each complex number as two floats makes this a cheaper, real matrix product.
        tables = (phases(positions, chunk, period).view(np.float64) for chunk in chunks)
        return np.concatenate([masses @ table for table in tables], axis=1).view(np.complex128)
    spectra = []
    for batch in np.array_split(masses, min(rows, 1 + rows * period // _MOST_ENTRIES)):
        spread = np.zeros((len(batch), period))
        np.add.at(spread.T, positions % period, batch.T)
        spectra.append(fft.rfft(spread)[:, harmonics])
    return np.concatenate(spectra)


def coarsened(values: Floats, masses: Floats, bin_numbers: Floats) -> tuple[Floats, Floats]:
    """Return the points and masses of a smaller law that gives nearly the same means.

    The values are put into bins, and each bin is replaced by two points that have its mass, mean,
    variance and third moment. This is Gauss's two-point rule, so the mean of a smooth function
    hardly changes. Points of negligible mass are dropped first.

    Args:
        values: The points of the law.
        masses: The probability of each point.
        bin_numbers: The bin of each value, as a number that is rounded down here.
    """
    kept = masses > 1e-18 * masses.max()
    values, masses, bins = values[kept], masses[kept], np.floor(bin_numbers[kept]).astype(int)
    bins -= bins.min()
    # Renumber the bins, so that none is empty.
    bins = (np.cumsum(np.bincount(bins) > 0) - 1)[bins]
    mass = np.bincount(bins, masses)
    mean = np.bincount(bins, masses * values) / mass
    centred = values - mean[bins]
    squares = masses * centred**2
    # The two tiny terms keep a bin of one value from dividing by 0.
    variance = np.bincount(bins, squares) / mass + (1e-14 * np.abs(values).max()) ** 2 + 1e-200
    # The two points lie at mean + offset ± half_distance. Skewness gives the offset.
    offset = np.bincount(bins, squares * centred) / mass / (2 * variance)
    half_distance = np.sqrt(variance + offset**2)
    points = np.concatenate([mean + offset - half_distance, mean + offset + half_distance])
    imbalance = offset / half_distance
    weights = np.concatenate([mass * (1 + imbalance), mass * (1 - imbalance)]) / 2
    return np.clip(points, values.min(), values.max()), weights
