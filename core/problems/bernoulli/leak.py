"""The *leak* I(X; W): what the base learner's output W reveals of a new task's count of ones, X.

W mixes X with T_n, the training set's count, so it hides X only where two pairs give one value.

A costly function of many similar rows, interpolated from its values at a few of them.

H(X | shift·X + T_n) when the law of T_n, the training set's count of ones, has many spikes.

A *strand* is the totals that are equal modulo `shift`. Adding shift·X moves mass along a strand and
never between two, so the entropy is a sum over the strands, and each needs a short convolution.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...support.arrays import Floats, Integers
from .counts import CountLaw, Grid
from .laws import entropy, is_direct, transform
from .parameters import ALPHA_UNITS

# A pivot is a row that is computed exactly. The three counts are tuned.
_FIRST_PIVOTS = 24  # chosen in the first round
_CONFIRMATIONS = 8  # good predictions in succession that end the work
_MOST_PIVOTS = 1000  # after these, interpolation is given up
_ROUNDING = 1e-14  # a smaller share of the largest feature counts as rounding error


def interpolated(
    exact: Callable[[int], float], features: Callable[[int], Floats], tolerances: Floats
) -> Floats:
    """`exact(row)` for every row, taken to be close to a linear combination of cheap functions.

    `features(count)` gives that many new ones, as (count, rows). Gaussian elimination on them
    orders the rows so that each is the one that those before it explain worst. Each row is first
    predicted and then computed, until several predictions in succession are within their
    tolerances. That is a check and not a proof. If it never passes, every row is computed.
    """
    rng, size = np.random.default_rng(0), tolerances.size
    known, basis = np.empty((0, size)), np.empty((0, size))
    pivots: Integers = np.empty(0, dtype=np.int64)
    estimate, confirmed = np.zeros(size), 0
    while pivots.size < _MOST_PIVOTS and size > _CONFIRMATIONS * 2:
        count = min(max(_FIRST_PIVOTS, pivots.size // 2), size - pivots.size)
        # More features per pivot mean fewer exact rows, but each one's cost grows with the rows.
        spare = 4 if pivots.size and size < 10_000 else 2
        known = np.concatenate([known, features(spare * count) / tolerances])
        # Random combinations let `count` pivots reflect all the features, which are more.
        blends = rng.standard_normal((count, len(known))) @ known
        rows, directions = _eliminated(blends, basis, pivots)
        for done, (row, direction) in enumerate(zip(rows, directions, strict=True), 1):
            miss = exact(int(row)) / tolerances[row] - estimate[row]
            estimate += miss * direction
            confirmed = confirmed + 1 if abs(miss) < 1 else 0
            if confirmed == _CONFIRMATIONS or pivots.size + done == size:
                return estimate * tolerances
        basis, pivots = np.concatenate([basis, directions]), np.append(pivots, rows)
    return np.array([exact(row) for row in range(size)])


def _eliminated(blends: Floats, basis: Floats, pivots: Integers) -> tuple[Integers, Floats]:
    """New pivots, each with a direction: how an error in its prediction corrects every row's.

    A direction is 1 at its own pivot, 0 at earlier ones, and nowhere above 1 in size.
    """
    from scipy import linalg  # slow to import, and seldom needed

    noise = _ROUNDING * np.abs(blends).max()
    if pivots.size:
        shares = linalg.solve_triangular(basis[:, pivots].T, blends[:, pivots].T, lower=True)
        blends -= shares.T @ basis
    free = np.delete(np.arange(blends.shape[1]), pivots)
    places, lower, upper = linalg.lu(blends[:, free].T, p_indices=True, check_finite=False)
    rows, directions = free[np.argsort(places)[: len(blends)]], np.zeros_like(blends)
    directions[:, free] = lower[places].T
    # A direction made of rounding errors would spread one row's miss over all the others.
    directions[np.abs(np.diag(upper)) <= noise] = 0
    directions[np.arange(rows.size), rows] = 1
    return rows, directions


_STRANDS_BATCH_POINTS = 2**15  # array entries worked on at once, which affects only the speed
_STRANDS_NEGLIGIBLE_MASS = 1e-16  # a part of the sum's law with less mass than this is skipped


class Strands:
    """`masses` is T_n's law. Each of `rows` is a law of X: a binomial at evenly spaced counts."""

    def __init__(self, masses: Floats, shift: int, rows: Floats) -> None:
        self._rows, self._row_entropies = rows, entropy(rows)
        # Each column of the table is one strand.
        self._table = np.pad(masses, (0, -masses.size % shift)).reshape(-1, shift)
        self._entropy, self._mass = float(entropy(self._table).sum()), float(masses.sum())
        self._rng = np.random.default_rng(0)
        width = rows.shape[1]
        self._columns, self._outputs = self._table, slice(None)
        # A long strand's convolution matrix is mostly zeros, so it is cut into overlapping blocks.
        # The lengths here are tuned for speed.
        if len(self._table) > 3 * max(width, 16):
            block = max(width // 4, 16)
            padded = np.pad(self._table, ((width - 1, width + block), (0, 0)))
            windows = sliding_window_view(padded, block + width - 1, axis=0)[::block]
            self._columns = windows.transpose(2, 0, 1).reshape(windows.shape[2], -1)
            self._outputs = slice(width - 1, width - 1 + block)
        self._sizes = np.abs(self._columns).sum(axis=1)

    def hidden_entropy(self, row: int) -> float:
        """H(X | shift·X + T_n) = H(X) + H(T_n) − H(shift·X + T_n), for one row's X."""
        step = _step(self._rows[row], len(self._table)) if self._columns is self._table else 1
        band = _band(self._rows[row], len(self._columns))[:, self._outputs].T[::step]
        if step > 1:  # the kept terms must hold all the mass, as any loss is multiplied by H(T_n)
            band = band / (step * band.sum(axis=0))
        band = band[band @ self._sizes > _STRANDS_NEGLIGIBLE_MASS]
        run = max(64, _STRANDS_BATCH_POINTS // len(band))
        starts = range(0, self._columns.shape[1], run)
        mixed = np.sum([entropy((band @ self._columns[:, i : i + run]).ravel()) for i in starts])
        return float(self._mass * self._row_entropies[row] + self._entropy - step * mixed)

    def samples(self, count: int) -> Floats:
        """Cheap likenesses of `hidden_entropy`, as (count, rows), for `skeleton.interpolated`.

        Each puts one short piece of a strand in place of T_n. How pieces are chosen is tuned by
        trial. It decides which rows are computed exactly, and how many of them.
        """
        rows, found = self._rows, np.empty((count, len(self._rows)))
        for sample, (piece, weight) in zip(found, self._pieces(count), strict=True):
            band = _band(piece, rows.shape[1])
            run = max(64, _STRANDS_BATCH_POINTS // band.shape[1])
            for i in range(0, len(rows), run):
                sample[i : i + run] = entropy(rows[i : i + run] @ band)
            sample[:] = weight * (self._row_entropies + entropy(piece) - sample)
        return found

    def _pieces(self, count: int) -> Iterator[tuple[Floats, float]]:
        """Random pieces, each rescaled to a law, with roughly the mass that it stands for."""
        (length, shift), rng = self._table.shape, self._rng
        span = min(length, max(4 * self._rows.shape[1], 12))
        cumulative, weights = self._importance
        quantiles = (np.arange(count) + rng.random(count)) / count
        for place in np.searchsorted(cumulative, quantiles * cumulative[-1]):
            first = min(max(place // shift - span // 2, 0), length - span)
            piece = np.maximum(self._table[first : first + span, place % shift], 1e-100)
            weight = float(weights[place])
            # A quarter get random noise and little weight, to cover shapes too rare to be drawn.
            if rng.random() < 0.25:
                piece *= np.exp(3 * rng.random() * rng.standard_normal(span))
                weight *= 1e-4
            yield piece / piece.sum(), weight

    @cached_property
    def _importance(self) -> tuple[Floats, Floats]:
        """Each total's cumulative chance of centring a piece, and its mass over its chance.

        Totals are favoured where their neighbour on the strand has mass too, since only then can X
        stay hidden, and where the masses along the strand curve sharply.
        """
        root = np.sqrt(np.maximum(self._table, 1e-100))  # rounding leaves some masses below 0
        padded = np.pad(root, ((1, 1), (0, 0)), constant_values=1e-50)
        overlap, bend = root * padded[2:], root * np.abs(padded[2:] + padded[:-2] - 2 * root)
        kink = bend**2 / (root**2 + 1e-17 * root.max() ** 2)
        kinds = overlap, np.sqrt(overlap), bend, np.sqrt(bend), kink
        chances = sum(kind / kind.sum() for kind in kinds) / len(kinds)
        return np.cumsum(chances), np.ravel(root**2 / chances)


def _step(law: Floats, length: int) -> int:
    """A strand convolved with `law` is smooth, so its entropy can be summed at every step-th term.

    With σ² the law's variance, that errs by about exp(−2π²σ²/step²) on one peak, and by
    exp(−2π²σ²/(step·length)) between two. The 1.8 and the 2 keep these below e⁻⁶³ and e⁻³⁹. A
    binomial can also end abruptly, at a mass of up to exp(−σ²), so σ² < 36 needs every term.
    """
    counts = np.arange(law.size)
    variance = float(law @ (counts - law @ counts) ** 2)
    return 1 if variance < 36 else max(1, int(min(variance**0.5 / 1.8, variance / (2 * length))))


def _band(law: Floats, size: int) -> Floats:
    """The matrix by which a row of `size` masses is convolved with `law`."""
    return sliding_window_view(np.pad(law, size - 1), law.size + size - 1)[::-1].copy()


_LEAK_NEGLIGIBLE_MASS = 1e-17  # tails of X's law below this are cut off
_LEAK_BATCH_POINTS = 2**17  # array entries worked on at once
_INTERPOLATION_ERROR = 2e-11  # in nats: the strictest tolerance that interpolation is asked for


@dataclass(frozen=True)
class Overlaps:
    """The classes of counts that can give the same W. Each row is X's law within one class.

    The two times choose between two methods for one result. Their constants are rough, tuned
    seconds per operation on one core.
    """

    owners: Integers  # the law that each row came from
    chances: Floats  # of each row's class, under that law
    rows: Floats
    shift: int  # one step along a row moves W as far as this many ones in T_n do
    total_grid: Grid  # for T_n alone; a sum with X needs a wider one
    count_width: int  # how many values one training task's count can take
    total_width: int  # how many values T_n can take, apart from its negligible tails

    @property
    def grid_seconds(self) -> float:
        """The time to compute every row by Fourier transforms."""
        (rows, width), grid = self.rows.shape, self.total_grid
        widening = 1 + self.shift * (width - 1) / grid.period
        period, size, harmonics = (
            widening * x for x in (grid.period, grid.size, grid.harmonics.size)
        )

        def transforms(laws: int, positions: int) -> float:
            table = positions * harmonics
            direct = is_direct(laws, table, period)
            return float(table * (3e-8 + 1e-10 * laws) if direct else 2e-8 * laws * period)

        entropies = rows * (8e-9 * size + 5e-9 * harmonics)
        return float(transforms(1, self.count_width) + transforms(rows, width) + entropies)

    @property
    def strand_seconds(self) -> float:
        """The time by `Strands`, if a typical number of rows (`exact`) must be computed."""
        (rows, width), length = self.rows.shape, self.total_width / self.shift
        if length < 30:  # short strands are summed at every few terms, and settle soon
            terms, exact = length + min(width, 60), 55 if length > 4 else 15
        else:
            terms, exact = length + width, 55
        row = 2e-4 + self.shift * terms * (2e-9 + 4e-11 * min(length, 2 * width))
        feature = 2e-4 + rows * (min(length, 4 * width) + width + 20) * (2e-9 + 4e-11 * width)
        return float(1.5e-7 * self.total_width + min(rows, exact) * row + 3 * exact * feature)

    @property
    def fits_the_grid(self) -> bool:
        return self.grid_seconds <= max(self.strand_seconds, 0.05)


def leaks(laws: Floats, tolerances: Floats, count: CountLaw, n: int, alpha: float) -> Floats:
    """I(X; W) = H(αn·X + (1 − α)T_n) − H(T_n) for each row of `laws`, X independent of T_n.

    `tolerances` has the error allowed for each law. A class of counts that could hide less than
    its share of that is taken to hide nothing, which can only raise the result.
    """
    if alpha == 0:
        return np.zeros(len(laws))
    revealed = entropy(laws)
    overlaps = find_overlaps(laws, tolerances, count, n, alpha)
    if overlaps is not None:
        if overlaps.fits_the_grid:
            hidden = _hidden_on_grid(overlaps, count, n)
        else:
            hidden = _hidden_on_strands(overlaps, count, n, tolerances)
        revealed -= np.bincount(overlaps.owners, overlaps.chances * hidden, minlength=len(laws))
    return np.maximum(revealed, 0.0)


def find_overlaps(
    laws: Floats, tolerances: Floats, count: CountLaw, n: int, alpha: float
) -> Overlaps | None:
    """The classes within which W hides X. None if W always reveals X, or does not depend on it.

    With α = a/b, W is a multiple of shift·X + modulus·T_n for coprime integers. Two counts can
    then give the same W only if they are equal modulo `modulus`.
    """
    a = round(alpha * ALPHA_UNITS)
    common = math.gcd(a * n, ALPHA_UNITS - a)
    shift, modulus = a * n // common, (ALPHA_UNITS - a) // common
    size = laws.shape[1]
    if a in (0, ALPHA_UNITS) or modulus >= size or shift >= (total_width := count.window(n)[1]):
        return None
    padded = np.pad(laws, ((0, 0), (0, -size % modulus)))
    rows = padded.reshape(len(laws), -1, modulus).transpose(0, 2, 1)
    chances = rows.sum(axis=2)
    at_stake = entropy(rows) - entropy(chances[..., None])
    owners, residues = np.nonzero(at_stake > tolerances[:, None] / modulus)
    if not owners.size:
        return None
    rows = _align_left(rows[owners, residues])
    normalised = rows / rows.sum(axis=1, keepdims=True)
    sizes = count.grid(n), int(np.count_nonzero(count.masses)), total_width
    return Overlaps(owners, chances[owners, residues], normalised, shift, *sizes)


def _align_left(rows: Floats) -> Floats:
    """Narrower rows, each starting at its first mass that matters. A shift changes no entropy."""
    matters = rows > _LEAK_NEGLIGIBLE_MASS * np.minimum(1.0, 1e3 * rows.max(axis=1, keepdims=True))
    first = matters.argmax(axis=1)
    width = int(np.max(rows.shape[1] - matters[:, ::-1].argmax(axis=1) - first))
    padded = np.pad(rows, ((0, 0), (0, width)))
    return np.take_along_axis(padded, first[:, None] + np.arange(width), axis=1)


def _hidden_on_strands(overlaps: Overlaps, count: CountLaw, n: int, tolerances: Floats) -> Floats:
    """H(X | W) within each class, computed for a few rows and interpolated for the rest."""
    strands = Strands(count.total_masses(n), overlaps.shift, overlaps.rows)
    owners = overlaps.owners
    per_class = np.maximum(tolerances, _INTERPOLATION_ERROR)[owners] / np.bincount(owners)[owners]
    allowed = np.maximum(per_class / overlaps.chances, _INTERPOLATION_ERROR)
    return interpolated(strands.hidden_entropy, strands.samples, allowed)


def _hidden_on_grid(overlaps: Overlaps, count: CountLaw, n: int) -> Floats:
    """H(X | W) within each class: H(X) + H(T_n) − H(shift·X + T_n)."""
    rows = overlaps.rows
    grid = count.grid(n, widen_by=overlaps.shift * (rows.shape[1] - 1))
    total = count.total_spectrum(n, grid)
    positions = overlaps.shift * np.arange(rows.shape[1])
    batch = max(1, _LEAK_BATCH_POINTS // grid.size)
    # One transform serves several batches, since its table of phases is the costly part.
    group = max(batch, 32 * _LEAK_BATCH_POINTS // grid.harmonics.size)
    mixed = []
    for start in range(0, len(rows), group):
        spectra = transform(rows[start : start + group], positions, grid.harmonics, grid.period)
        spectra *= total
        mixed += [grid.entropies(spectra[i : i + batch]) for i in range(0, len(spectra), batch)]
    return np.asarray(entropy(rows) + grid.entropies(total) - np.concatenate(mixed))
