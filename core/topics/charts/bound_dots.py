"""Bounds as the rows of a dot chart, with a mark for each kind of guarantee."""

from collections.abc import Sequence

import numpy as np

from ...bounds.bound import Bound, Guarantee
from ...figures.description import Dots, KeyEntry, Symbol
from ...figures.style import INK
from ...support.arrays import Floats

_MARKS: dict[str, tuple[str, Symbol]] = {
    "probability": (f"Holds {Guarantee.PROBABILITY.value}", "●"),
    "average": (f"Holds {Guarantee.AVERAGE.value}", "◆"),
    "claimed": ("Claimed by its author", "○"),
    "claimed_on_average": ("Claimed by its author, on average", "◇"),
}


def _kind(bound: Bound) -> str:
    if bound.is_claimed:
        return "claimed_on_average" if bound.guarantee is Guarantee.AVERAGE else "claimed"
    return bound.guarantee.name.lower()


def by_guarantee(
    bounds: Sequence[Bound | None], values: Floats
) -> tuple[tuple[Dots, ...], tuple[KeyEntry, ...]]:
    """The series and their key. A row that is None gets no mark here."""
    colours = tuple(bound.style.colour if bound else INK for bound in bounds)
    series = []
    for kind, (label, symbol) in _MARKS.items():
        own = [bound is not None and _kind(bound) == kind for bound in bounds]
        if any(own):
            series.append(Dots(kind, label, np.where(own, values, np.nan), symbol, colours))
    return tuple(series), tuple(KeyEntry(dots.label, INK, dots.symbol) for dots in series)
