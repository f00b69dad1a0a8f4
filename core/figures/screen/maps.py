"""Turn the two kinds of map over two parameters into Plotly's traces and layout.

A `HeatMap` is a smooth surface, drawn as filled contours. A `CellMap` is a grid of flat cells,
coloured by value or by "kind", which is a category in the chart's key. A cell is "vacuous" if its
bound is 1 or more. Plotly has no logarithmic colour scale, so on such a scale it is given the
logarithms of the values, with our own ticks and tooltips.
"""

import numpy as np

from ...support.arrays import Floats
from ..axes import drawable
from ..cells import VEIL_OPACITY, borders, edges, region_labels
from ..description import Axis, CellMap, HeatMap, Mark
from ..style import HEAT, HEAT_LEVELS
from .spec import Spec, as_numbers, as_text, axis_spec, position, tick_spec


def heat_map(chart: HeatMap) -> tuple[list[Spec], Spec]:
    """Return the traces and the layout of a heat map with its marked points.

    The highest mark is labelled from above and any other from below, so that the labels stay apart.
    """
    scale = chart.colours
    low, high = (position(scale, end) for end in scale.range)
    places = np.meshgrid(chart.xs + chart.origin, chart.ys + chart.origin)
    surface = {
        "type": "contour",
        "x": as_numbers(chart.xs),
        "y": as_numbers(chart.ys),
        "z": (np.log10(chart.values) if scale.log else chart.values).round(5).tolist(),
        "text": [
            [f"{z:.4g} at ({x:.5g}, {y:.5g})" for x, y, z in zip(*row, strict=True)]
            for row in zip(*(grid.tolist() for grid in (*places, chart.values)), strict=True)
        ],
        "hoverinfo": "text",
        "contours": {
            "start": low + (high - low) / HEAT_LEVELS,
            "end": high,
            "size": (high - low) / HEAT_LEVELS,
        },
        "line": {"width": 0},
        **_colour_bar(scale),
    }
    highest = max(chart.marks, key=lambda mark: mark.y, default=None)
    labels = [
        {
            "text": as_text(mark.label),
            "x": position(chart.x, mark.x),
            "y": position(chart.y, mark.y),
            "ax": 0,
            "ay": -28 if mark is highest else 28,
            "standoff": 8,
            "arrowhead": 0,
            "arrowwidth": 1,
            "arrowcolor": "black",
            "bgcolor": "white",
            "font": {"color": "black"},
        }
        for mark in chart.marks
    ]
    return [surface, *map(_mark, chart.marks)], {
        "yaxis": axis_spec(chart.y),
        "annotations": labels,
        "margin": {"t": 44},
    }


def cell_map(chart: CellMap) -> tuple[list[Spec], Spec]:
    """Return the traces and the layout of a cell map.

    From the bottom up, the traces are the coloured cells, a white veil over vacuous cells, white
    borders between kinds, a black border around vacuous cells, and the marked points.
    """
    cells: Spec = {
        "type": "heatmap",
        "x": as_numbers(edges(chart.xs, chart.x.log)),
        "y": as_numbers(edges(chart.ys, chart.y.log)),
        "hoverongaps": False,
    }
    if chart.colours:
        heights = np.log10(drawable(chart.values, True)) if chart.colours.log else chart.values
        low, high = (position(chart.colours, end) for end in chart.colours.range)
        colouring = {"zmin": low, "zmax": high, **_colour_bar(chart.colours)}
    else:
        assert chart.kinds is not None
        # Plotly has no colours by category, so each kind gets one flat step of a colour scale.
        heights = np.where(chart.kinds < 0, np.nan, chart.kinds + 0.5)
        count = max(len(chart.key), 1)
        steps = [
            [(i + end) / count, kind.colour] for i, kind in enumerate(chart.key) for end in (0, 1)
        ]
        colouring = {"zmin": 0, "zmax": count, "showscale": False}
        if steps:
            colouring["colorscale"] = steps
    traces = [
        cells
        | colouring
        | {
            "uid": "cells",
            "z": list(map(as_numbers, heights.round(5))),
            "text": _cell_texts(chart),
            "hoverinfo": "text",
        },
        cells
        | {
            "z": [[1 if veiled else None for veiled in row] for row in chart.veiled.tolist()],
            "colorscale": [[0, "white"], [1, "white"]],
            "opacity": VEIL_OPACITY,
            "showscale": False,
            "hoverinfo": "skip",
        },
        *([] if chart.kinds is None else [_border(*borders(chart, chart.kinds), "white", 1.5)]),
        _border(*borders(chart, chart.vacuous), "black", 3),
        *map(_mark, chart.marks),
    ]
    labels = [
        {
            "name": "region",
            "text": as_text(label.label),
            "x": position(chart.x, label.x),
            "y": position(chart.y, label.y),
            "showarrow": False,
            "bgcolor": "white",
            "font": {"color": "black"},
        }
        for label in region_labels(chart, character_width=0.012, line_height=0.07)
    ]
    return traces, {"yaxis": axis_spec(chart.y), "annotations": labels, "margin": {"t": 8}}


def _cell_texts(chart: CellMap) -> list[list[str]]:
    """Return each cell's tooltip, by row and column: its kind, its value and its place."""

    def text(row: int, column: int) -> str:
        kind = -1 if chart.kinds is None else chart.kinds[row, column]
        name = f"{as_text(chart.key[kind].label)}: " if kind >= 0 else ""
        place = f"{chart.x.name} = {chart.xs[column]:.6g}, {chart.y.name} = {chart.ys[row]:.6g}"
        return f"{name}{chart.values[row, column]:.4g} at {place}"

    return [[text(r, c) for c in range(len(chart.xs))] for r in range(len(chart.ys))]


def _border(x: Floats, y: Floats, colour: str, width: float) -> Spec:
    """Return the trace of the borders between cells, whose pieces are separated by NaN."""
    line = {"color": colour, "width": width}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": as_numbers(x),
        "y": as_numbers(y),
        "line": line,
        "hoverinfo": "skip",
    }


def _colour_bar(scale: Axis) -> Spec:
    """Return the keys that give a trace our colour scale, and a bar with this title and ticks."""
    ticks = tuple((position(scale, value), text) for value, text in scale.ticks)
    return {
        "colorscale": [[i / (len(HEAT) - 1), colour] for i, colour in enumerate(HEAT)],
        "colorbar": {"title": {"text": as_text(scale.label), "side": "right"}, "thickness": 16}
        | tick_spec(ticks),
    }


def _mark(mark: Mark) -> Spec:
    """Return the trace of one marked point, which is a black star or dot."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [mark.x],
        "y": [mark.y],
        "hoverinfo": "skip",
        "cliponaxis": False,
        "marker": {
            "symbol": "star" if mark.starred else "circle",
            "size": 17 if mark.starred else 11,
            "color": "black",
            "line": {"color": "white", "width": 1},
        },
    }
