"""Bounds as the rows of a dot chart, with a mark for each kind of guarantee."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..bounds.bound import Bound, Guarantee
from ..figures.description import Dots, KeyEntry, Symbol
from ..figures.style import INK

_SYMBOLS: dict[Guarantee, Symbol] = {Guarantee.PROBABILITY: "●", Guarantee.AVERAGE: "◆"}


def by_guarantee(
    bounds: Sequence[Bound | None], values: Floats
) -> tuple[tuple[Dots, ...], tuple[KeyEntry, ...]]:
    """The series and their key. A row that is None gets no mark here."""
    colours = tuple(bound.style.colour if bound else INK for bound in bounds)
    series = []
    for kind, symbol in _SYMBOLS.items():
        own = [bound is not None and bound.guarantee is kind for bound in bounds]
        if any(own):
            label = f"Holds {kind.value}"
            series.append(
                Dots(kind.name.lower(), label, np.where(own, values, np.nan), symbol, colours)
            )
    return tuple(series), tuple(KeyEntry(dots.label, INK, dots.symbol) for dots in series)
