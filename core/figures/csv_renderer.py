"""The numbers that a figure draws, at full precision. Text cannot start a spreadsheet's formula."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..support.arrays import Floats
from .description import (
    BarChart,
    CellMap,
    DotChart,
    Drawing,
    Figure,
    HeatMap,
    Line,
    LineChart,
    StemChart,
)
from .print_options import letter


def render(figures: Sequence[Figure]) -> bytes:
    panels = {letter(place): columns_of(figure) for place, figure in enumerate(figures)}
    return csv_of(stacked(panels, "panel") if figures[1:] else panels[letter(0)])


def stacked(
    panels: Mapping[str, Mapping[str, Iterable[float | str]]], heading: str
) -> dict[str, list[float | str]]:
    """One panel's rows after another's, with its letter first. A column that it lacks is empty."""
    rows = [
        {heading: name.strip("()"), **dict(zip(columns, row, strict=True))}
        for name, columns in panels.items()
        for row in zip(*columns.values(), strict=True)
    ]
    names = (heading, *(name for columns in panels.values() for name in columns))
    return {name: [row.get(name, "") for row in rows] for name in dict.fromkeys(names)}


def csv_of(columns: Mapping[str, Iterable[float | str]]) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in zip(*columns.values(), strict=True))
    return output.getvalue().encode()


def with_more_columns(
    figure: Figure, more: Mapping[str, Sequence[float | str]]
) -> dict[str, Sequence[float | str]]:
    """`data` for a figure: its usual columns, and then those of `more` that it lacks."""
    usual = {name: list(values) for name, values in columns_of(figure).items()}
    return {**usual, **{name: values for name, values in more.items() if name not in usual}}


def columns_of(figure: Figure) -> dict[str, Iterable[float | str]]:
    if figure.data is not None:
        return dict(figure.data)
    match figure:
        case LineChart(lines=lines) if any(
            not np.array_equal(line.swept[0], lines[0].swept[0]) for line in lines
        ):
            return {
                "series": [line.id for line in lines for _ in line.x],
                figure.x.name: np.concatenate([line.x for line in lines]),
                figure.y.name: np.concatenate([line.y for line in lines]),
                **_bands(lines),
            }
        case LineChart():
            # A gap or a term must not pass for a loss under the same heading.
            ending = f"_{figure.y.name}" if figure.y.name.endswith(("gap", "level", "nats")) else ""
            lines = (*figure.lines, *figure.faint)
            heights = {line.id.removesuffix(ending) + ending: line.swept[1] for line in lines}
            for line in lines:
                heights |= _ends(line.id, line.band)
            # A line with rings also gives its own points, which pass just beside them.
            for line in (line for line in lines if line.has_rings):
                name = f"{line.id.removesuffix(ending)}{ending}_general"
                heights |= {f"{name}_{figure.x.name}": line.x, name: line.y}
            x = lines[0].swept[0] if lines else ()
            return {figure.x.name: x, **heights}
        case BarChart():
            parts = {segment.id: segment.values for segment in figure.segments}
            return {"bound": figure.ids, **parts, "total": np.sum(list(parts.values()), axis=0)}
        case DotChart():
            columns: dict[str, Iterable[float | str]] = {"bound": figure.ids}
            for dots in figure.series:
                columns |= {dots.id: dots.values, **_ends(dots.id, dots.interval)}
            return columns
        case CellMap() | Drawing():
            raise ValueError("This kind of figure must bring its own data.")
        case HeatMap():
            xs, ys = (grid.ravel() + figure.origin for grid in np.meshgrid(figure.xs, figure.ys))
            return {
                figure.x.name: xs,
                figure.y.name: ys,
                figure.colours.name: figure.values.ravel(),
            }
        case StemChart():
            return {figure.x.name: figure.xs, figure.y.name: figure.ys}


def _ends(id: str, ends: tuple[Floats, Floats] | None) -> dict[str, Floats]:
    return {f"{id}_low": ends[0], f"{id}_high": ends[1]} if ends else {}


def _bands(lines: tuple[Line, ...]) -> dict[str, Floats]:
    if not any(line.band for line in lines):
        return {}
    low, high = np.hstack([line.band or np.full((2, len(line.x)), np.nan) for line in lines])
    return {"low": low, "high": high}


def _cell(value: float | str) -> str:
    if isinstance(value, str):
        return "'" + value if value.lstrip().startswith(tuple("=+-@")) else value
    return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
