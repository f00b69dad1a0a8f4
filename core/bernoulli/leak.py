"""What the base learner's output W reveals about the count X of a fresh task."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from .counts import CountLaw
from .grid import Grid
from .laws import entropy, transform
from .skeleton import interpolated
from .strands import Strands

_MILLION = 10**6
_NEGLIGIBLE_MASS = 1e-17
_BATCH_POINTS = 2**17
_MOST_GRID_POINTS = 10**7
_INTERPOLATION_ERROR = 2e-11


@dataclass(frozen=True)
class Overlaps:
    """The classes of counts that W confuses. Each row is X's law within one class."""

    owners: Integers  # the law that each row came from
    chances: Floats
    rows: Floats
    shift: int  # one step along a row moves W as far as this many ones in T_n do
    grid: Grid

    @property
    def fits_the_grid(self) -> bool:
        """Whether summing every row over the grid is quick."""
        return len(self.rows) * self.grid.size <= _MOST_GRID_POINTS


def leaks(laws: Floats, tolerances: Floats, count: CountLaw, n: int, alpha: float) -> Floats:
    """I(X; W) = H(αn·X + (1 − α)T_n) − H(T_n) for each row of `laws`, X independent of T_n.

    A class that can hide less than its law's tolerance is counted as fully revealed, which
    errs upwards.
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
    """None when W gives X away, or ignores it.

    With α = a/b, W is a multiple of shift·X + modulus·T_n for coprime integers. Two counts can
    then give the same W only if they are equal modulo `modulus`.
    """
    a = round(alpha * _MILLION)
    common = math.gcd(a * n, _MILLION - a)
    shift, modulus = a * n // common, (_MILLION - a) // common
    size = laws.shape[1]
    if a in (0, _MILLION) or modulus >= size or shift >= count.window(n)[1]:
        return None
    padded = np.pad(laws, ((0, 0), (0, -size % modulus)))
    rows = padded.reshape(len(laws), -1, modulus).transpose(0, 2, 1)
    chances = rows.sum(axis=2)
    at_stake = entropy(rows) - entropy(chances[..., None])
    owners, residues = np.nonzero(at_stake > tolerances[:, None] / modulus)
    if not owners.size:
        return None
    rows = _align_left(rows[owners, residues])
    grid = count.grid(n, widen_by=shift * (rows.shape[1] - 1))
    normalised = rows / rows.sum(axis=1, keepdims=True)
    return Overlaps(owners, chances[owners, residues], normalised, shift, grid)


def _align_left(rows: Floats) -> Floats:
    """Cut off negligible tails. Moving a row leaves its entropies as they are."""
    matters = rows > _NEGLIGIBLE_MASS * np.minimum(1.0, 1e3 * rows.max(axis=1, keepdims=True))
    first = matters.argmax(axis=1)
    width = int(np.max(rows.shape[1] - matters[:, ::-1].argmax(axis=1) - first))
    padded = np.pad(rows, ((0, 0), (0, width)))
    return np.take_along_axis(padded, first[:, None] + np.arange(width), axis=1)


def _hidden_on_strands(overlaps: Overlaps, count: CountLaw, n: int, tolerances: Floats) -> Floats:
    """H(X | W) within each class, computed for a few rows and interpolated for the rest."""
    strands = Strands(count.total_masses(n), overlaps.shift, overlaps.rows)
    owners = overlaps.owners
    per_class = (
        np.maximum(tolerances / 30, _INTERPOLATION_ERROR)[owners] / np.bincount(owners)[owners]
    )
    allowed = np.maximum(per_class / overlaps.chances, _INTERPOLATION_ERROR)
    return interpolated(strands.hidden_entropy, strands.samples, allowed)


def _hidden_on_grid(overlaps: Overlaps, count: CountLaw, n: int) -> Floats:
    """H(X | W) within each class: H(X) + H(T_n) − H(shift·X + T_n)."""
    grid, rows = overlaps.grid, overlaps.rows
    total = count.total_spectrum(n, grid)
    positions = overlaps.shift * np.arange(rows.shape[1])
    batch = max(1, _BATCH_POINTS // grid.size)
    # One transform serves several batches, since its table of phases is the costly part.
    group = max(batch, 32 * _BATCH_POINTS // grid.harmonics.size)
    mixed = []
    for start in range(0, len(rows), group):
        spectra = transform(rows[start : start + group], positions, grid.harmonics, grid.period)
        spectra *= total
        mixed += [grid.entropies(spectra[i : i + batch]) for i in range(0, len(spectra), batch)]
    return np.asarray(entropy(rows) + grid.entropies(total) - np.concatenate(mixed))
