"""The numbers that a figure draws, at full precision. No user's text goes in."""

import csv
import io
import math
from collections.abc import Iterable

import numpy as np

from .description import BarChart, Figure, HeatMap, LineChart, StemChart


def render(figure: Figure) -> bytes:
    columns, output = _columns(figure), io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(_cell, row) for row in zip(*columns.values(), strict=True))
    return output.getvalue().encode()


def _columns(figure: Figure) -> dict[str, Iterable[float | str]]:
    match figure:
        case LineChart():
            # A gap must not pass for a loss under the same heading.
            ending = "_gap" if figure.y.name == "gap" else ""
            lines = (*figure.lines, *figure.ghosts)
            heights = {line.id.removesuffix(ending) + ending: line.y for line in lines}
            x = lines[0].x if lines else ()
            return {figure.x.name: x, **heights}
        case BarChart():
            parts = {segment.id: segment.values for segment in figure.segments}
            return {"bound": figure.ids, **parts, "total": np.sum(list(parts.values()), axis=0)}
        case HeatMap():
            xs, ys = (grid.ravel() + figure.origin for grid in np.meshgrid(figure.xs, figure.ys))
            return {
                figure.x.name: xs,
                figure.y.name: ys,
                figure.colours.name: figure.values.ravel(),
            }
        case StemChart():
            return {figure.x.name: figure.xs, figure.y.name: figure.ys}


def _cell(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
