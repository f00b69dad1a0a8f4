"""Write the numbers that a figure draws as CSV, at full precision.

Each kind of figure in `description` is first turned into columns, which map a heading to its
values. The export of tables uses `csv_of` and `stacked` too. Several figures that are exported
together are "panels", and are lettered (a), (b) and so on.
"""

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
    """Return the CSV file of one figure, or of several panels one below another."""
    panels = {letter(place): columns_of(figure) for place, figure in enumerate(figures)}
    return csv_of(stacked(panels, "panel") if len(figures) > 1 else panels[letter(0)])


def stacked(
    panels: Mapping[str, Mapping[str, Iterable[float | str]]], heading: str
) -> dict[str, list[float | str]]:
    """Return the columns of one table that holds each panel's rows after the last one's.

    `panels` maps a letter such as "(a)" to that panel's columns. The letters fill a new first
    column called `heading`. A panel has empty cells in the columns that it lacks.
    """
    rows = [
        {heading: name.strip("()"), **dict(zip(columns, row, strict=True))}
        for name, columns in panels.items()
        for row in zip(*columns.values(), strict=True)
    ]
    names = (heading, *(name for columns in panels.values() for name in columns))
    return {name: [row.get(name, "") for row in rows] for name in dict.fromkeys(names)}


def csv_of(columns: Mapping[str, Iterable[float | str]]) -> bytes:
    """Return columns of equal length as a CSV file in UTF-8, with a row of headings."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in zip(*columns.values(), strict=True))
    return output.getvalue().encode()


def with_more_columns(
    figure: Figure, more: Mapping[str, Sequence[float | str]]
) -> dict[str, Sequence[float | str]]:
    """Return a figure's usual columns, followed by those of `more` that have new headings.

    A topic stores the result as the figure's `data`, to export more than the figure draws.
    """
    usual = {name: list(values) for name, values in columns_of(figure).items()}
    return {**usual, **{name: values for name, values in more.items() if name not in usual}}


def columns_of(figure: Figure) -> dict[str, Iterable[float | str]]:
    """Return the columns that a figure exports: its `data` if it has any, or else what it draws.

    Curves that share their x values get a column each. Other curves are listed one after another,
    with their ids in a column called "series". A "ring" is a value that holds at one x alone, and
    is drawn apart from its curve.

    Raises:
        ValueError: If a cell map or a drawing has no `data`.
    """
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
                **_band_columns(lines),
            }
        case LineChart():
            # A gap or a term must not pass for a loss under the same heading.
            ending = f"_{figure.y.name}" if figure.y.name.endswith(("gap", "level", "nats")) else ""
            lines = (*figure.lines, *figure.faint)
            heights = {line.id.removesuffix(ending) + ending: line.swept[1] for line in lines}
            for line in lines:
                heights |= _interval_columns(line.id, line.band)
            # A line with rings also gives its own points, which pass just beside them.
            for line in (line for line in lines if line.has_rings):
                name = f"{line.id.removesuffix(ending)}{ending}_general"
                heights |= {f"{name}_{figure.x.name}": line.x, name: line.y}
            for line in (line for line in lines if line.is_exported_last):
                heights[line.id] = heights.pop(line.id)
            x = lines[0].swept[0] if lines else ()
            return {figure.x.name: x, **heights}
        case BarChart():
            segments = {segment.id: segment.values for segment in figure.segments}
            return {
                "bound": figure.ids,
                **segments,
                "total": np.sum(list(segments.values()), axis=0),
            }
        case DotChart():
            columns: dict[str, Iterable[float | str]] = {"bound": figure.ids}
            for dots in figure.series:
                columns |= {dots.id: dots.values, **_interval_columns(dots.id, dots.interval)}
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


def _interval_columns(id: str, ends: tuple[Floats, Floats] | None) -> dict[str, Floats]:
    """Return the columns ID_low and ID_high for an interval's ends, or none if there is none."""
    return {f"{id}_low": ends[0], f"{id}_high": ends[1]} if ends else {}


def _band_columns(lines: tuple[Line, ...]) -> dict[str, Floats]:
    """Return the ends of the bands around curves that are listed one after another.

    A curve without a band gets NaN. If no curve has one, there are no such columns.
    """
    if not any(line.band for line in lines):
        return {}
    low, high = np.hstack([line.band or np.full((2, len(line.x)), np.nan) for line in lines])
    return {"low": low, "high": high}


def _cell(value: float | str) -> str:
    """Return a value as the text of a cell, which is empty for NaN.

    Text that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    if isinstance(value, str):
        return "'" + value if value.lstrip().startswith(tuple("=+-@")) else value
    return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
