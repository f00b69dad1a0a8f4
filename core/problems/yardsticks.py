"""Yardsticks: lines to compare the bounds with, which are no bounds and are never ranked.

`ALONE` is the true loss of learning each task without the others. `FLOOR` is roughly the lowest
that a bound can be if it must hold with probability 1 − δ for every distribution of tasks.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..figures.style import INK, MUTED, Style
from ..support.arrays import Floats
from .problem import Points, Problem

TIE = 1e-9  # Losses this close, relative to their size, count as equal.


@dataclass(frozen=True, kw_only=True)
class Yardstick:
    """One line for comparison.

    Attributes:
        id: Its name in links and flags.
        column: Its heading in a CSV.
        label: Its name in a legend.
        style: The colour and dash of its line.
        meaning: A sentence that explains it, for notes and captions.
        reads: The inputs of the bounds, such as δ, on which it depends too.
        loss: A function of the problem, the points and the true loss there, which returns the
            line's height. That is NaN where it is unknown.
    """

    id: str
    column: str
    label: str
    style: Style
    meaning: str
    reads: tuple[str, ...] = ()
    loss: Callable[[Problem, Points, Floats], Floats]


def just_below(loss: Floats) -> Floats:
    """Return the greatest value that counts as below this loss, and not as a tie with it."""
    return np.asarray(np.nextafter(loss * (1 - TIE), -np.inf))


def _alone(problem: Problem, points: Points, true_loss: Floats) -> Floats:
    """Return the problem's loss of learning each task alone, or NaN if it does not know it."""
    known = problem.alone_loss(points)
    return np.full_like(true_loss, np.nan) if known is None else known


def _floor(problem: Problem, points: Points, true_loss: Floats) -> Floats:
    """Return the approximate floor under a bound's median, or NaN where δ is ½ or more.

    A task of probability η, on which every loss is 1, is missed by a share 2δ of the training sets
    when (1 − η)ⁿ = 2δ. A bound that assumes nothing must allow for it on half of them. The floor is
    approximate because it puts the mean true loss in place of each training set's own.
    """
    eta = -np.expm1(np.log(2 * points["delta"]) / points["n"])
    return np.where(points["delta"] < 0.5, true_loss + (1 - true_loss) * eta, np.nan)


ALONE = Yardstick(
    id="alone",
    column="alone_loss",
    label="Learning alone",
    style=Style(INK, (2.2, 1.2), weight=1.3),
    meaning="A valid bound below the loss of learning each task alone proves that meta-learning "
    "helps. Where the curve of a bound with a δ just crosses that line, only about half of the "
    "training sets give such a proof.",
    loss=_alone,
)
FLOOR = Yardstick(
    id="floor",
    column="floor",
    label="Approximate floor",
    style=Style(MUTED, (0.8, 0.8), weight=1.3),
    meaning="A distribution-free bound with probability 1 − δ must reach about the floor on half "
    "of the training sets, though its average may be lower. The floor is approximate, and exists "
    "only for δ below ½.",
    reads=("delta",),
    loss=_floor,
)
YARDSTICKS = {yardstick.id: yardstick for yardstick in (ALONE, FLOOR)}
