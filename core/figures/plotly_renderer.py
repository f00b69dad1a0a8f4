"""A figure description as Plotly's JSON. One dictionary is far quicker than `go.Figure` calls."""

import html
import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats
from .axes import drawable, fraction, ticks_of
from .description import (
    Axis,
    BarChart,
    Figure,
    HeatMap,
    Line,
    LineChart,
    Region,
    Rule,
    StemChart,
    Ticks,
)
from .labels import place_labels, place_region_label
from .style import GRID, HEAT, HEAT_LEVELS, INK, MUTED, PAPER, SHADE, SHADE_OPACITY, Style

if TYPE_CHECKING:
    from plotly.graph_objects import Figure as PlotlyFigure

Spec = dict[str, Any]

FONT_SIZE = 16
LINE_WIDTH = 2.6
_USUAL_PLOT_HEIGHT = 360
_MOST_TICKS = 10
_CHARACTER_WIDTH = 0.54 * FONT_SIZE


def to_plotly(figure: Figure) -> "PlotlyFigure":
    """A `plotly.graph_objects.Figure`, to show in a notebook or to change further."""
    from plotly.graph_objects import Figure as PlotlyFigure  # slow to import

    return PlotlyFigure(plotly_spec(figure))


def plotly_spec(figure: Figure) -> Spec:
    match figure:
        case LineChart():
            data, layout = _line_chart(figure)
        case BarChart():
            data, layout = _bar_chart(figure)
        case HeatMap():
            data, layout = _heat_map(figure)
        case StemChart():
            data, layout = _stem_chart(figure)
    common: Spec = {
        "template": {"layout": {}},
        "font": {"size": FONT_SIZE, "color": INK, "family": '"Source Sans", sans-serif'},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "showlegend": False,
        "xaxis": _axis(figure.x),
        "hoverlabel": {"bgcolor": PAPER, "font": {"color": INK}, "namelength": -1},
    }
    widest = max(map(len, layout["yaxis"].get("ticktext", [])), default=0)
    margin = {"l": round(46 + _CHARACTER_WIDTH * widest), "r": 16, "t": 26, "b": 58}
    margin |= layout.pop("margin", {})
    if headings := [text for text in (figure.title, figure.note) if text]:
        margin["t"] += 30 * len(headings)
        common["title"] = {
            "text": "<br>".join(map(_text, headings)),
            "x": 0.5,
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 8},
        }
    return {"data": data, "layout": common | layout | {"margin": margin}}


def dash_pattern(style: Style) -> list[float]:
    return [round(length * LINE_WIDTH, 1) for length in style.dash]


def _text(text: str) -> str:
    """Plotly reads tags and entities in any text."""
    return html.escape(text, quote=False)


def _numbers(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def _position(axis: Axis, value: float) -> float:
    return math.log10(value) if axis.log else value


def _axis(axis: Axis, zoomable: bool = False) -> Spec:
    spec: Spec = {
        "title": {"text": _text(axis.label), "standoff": 8, "font": {"size": FONT_SIZE + 1}},
        "type": "log" if axis.log else "linear",
        "range": [_position(axis, end) for end in axis.range],
        "fixedrange": not zoomable,
        "gridcolor": GRID,
        "linecolor": MUTED,
        "showline": True,
        "zeroline": False,
        "tickangle": 0,
        "ticks": "outside",
        "ticklen": 4,
        "tickcolor": MUTED,
    }
    return spec | tick_spec(ticks_of(axis, _MOST_TICKS))


def tick_spec(ticks: Ticks) -> Spec:
    return {"tickvals": [value for value, _ in ticks], "ticktext": [text for _, text in ticks]}


def _line_chart(chart: LineChart) -> tuple[list[Spec], Spec]:
    shapes, annotations = _rule(chart.x, chart.rule)
    if chart.region:
        region_shapes, region_labels = _region(chart, chart.region)
        shapes, annotations = shapes + region_shapes, annotations + region_labels
    labels = place_labels(chart, spacing=1.15 * FONT_SIZE / _USUAL_PLOT_HEIGHT)
    annotations += [
        {
            "name": f"label:{label.line.id}",
            "text": _text(label.text),
            "font": {"color": label.line.style.colour, "weight": 600},
            "xref": "paper",
            "x": 1,
            "xanchor": "left",
            "ax": 16,
            "yref": "paper",
            "y": label.anchor,
            "yanchor": "middle",
            "ay": (label.anchor - label.height) * _USUAL_PLOT_HEIGHT,
            "arrowhead": 0,
            "arrowwidth": 1,
            "arrowcolor": label.line.style.colour,
        }
        for label in labels
    ]
    longest = max((len(label.text) for label in labels), default=0)
    return [_line(chart, line) for line in (*chart.ghosts, *chart.lines)], {
        "xaxis": _axis(chart.x, zoomable=True) | {"hoverformat": ".6~g"},
        "yaxis": _axis(chart.y, zoomable=True),
        "shapes": shapes,
        "annotations": annotations,
        "hovermode": "x unified",
        "margin": {"r": round(26 + _CHARACTER_WIDTH * longest)},
    }


def _line(chart: LineChart, line: Line) -> Spec:
    dash = ",".join(f"{length}px" for length in dash_pattern(line.style)) or "solid"
    y = drawable(line.y, chart.y.log)
    return {
        "type": "scatter",
        "uid": line.id,
        "name": _text(line.label),
        "x": _numbers(line.x),
        "y": _numbers(y),
        "mode": "lines+markers" if chart.dotted or np.isfinite(y).sum() == 1 else "lines",
        "line": {"color": line.style.colour, "width": LINE_WIDTH * line.style.weight, "dash": dash},
        "marker": {"color": line.style.colour, "size": 5 + 3 * line.style.weight},
        "opacity": line.opacity,
        **({"hovertemplate": "%{y:.4~g}"} if line.opacity == 1 else {"hoverinfo": "skip"}),
    }


def _rule(axis: Axis, rule: Rule | None) -> tuple[list[Spec], list[Spec]]:
    if rule is None or not -1e-9 <= fraction(axis, np.array(rule.x)) <= 1 + 1e-9:
        return [], []
    line = {
        "type": "line",
        "name": "rule",
        "x0": rule.x,
        "x1": rule.x,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
    }
    label = {
        "name": "rule",
        "text": _text(rule.label),
        "x": _position(axis, rule.x),
        "yref": "paper",
        "y": 1,
    }
    return (
        [line | {"line": {"color": MUTED, "width": 1.5}, "layer": "between"}],
        [label | {"yanchor": "bottom", "showarrow": False, "font": {"color": INK}}],
    )


def _region(chart: LineChart, region: Region) -> tuple[list[Spec], list[Spec]]:
    placed = np.isfinite(fraction(chart.x, region.x))
    top = chart.y.range[1]
    floor = np.clip(region.y[placed], *chart.y.range)
    if not np.any(floor < top):
        return [], []
    xs = region.x[placed].tolist()
    corners = [*zip(xs, floor.tolist(), strict=True), (xs[-1], top), (xs[0], top)]
    shape = {
        "type": "path",
        "name": "region",
        "path": "M" + "L".join(f"{x},{y}" for x, y in corners) + "Z",
        "fillcolor": SHADE,
        "opacity": SHADE_OPACITY,
        "line": {"width": 0},
        "layer": "below",
    }
    across = place_region_label(chart, width=0.014 * len(region.label), height=0.07)
    label = {
        "name": "region",
        "text": _text(region.label),
        "xref": "paper",
        "x": across,
        "xanchor": "center",
        "yref": "paper",
        "y": 1,
        "yanchor": "top",
        "showarrow": False,
        "font": {"color": SHADE},
    }
    return [shape], [] if across is None else [label]


def _bar_chart(chart: BarChart) -> tuple[list[Spec], Spec]:
    rows = [_text(row) for row in chart.rows]
    data = [
        {
            "type": "bar",
            "orientation": "h",
            "uid": segment.id,
            "name": _text(segment.label),
            "x": _numbers(segment.values),
            "y": rows,
            "marker": {"color": segment.colour},
            "hovertemplate": "%{x:.4~g}",
        }
        for segment in chart.segments
    ]
    ends = np.sum([segment.values for segment in chart.segments], axis=0).tolist()
    shapes, annotations = _rule(chart.x, chart.rule)
    annotations += [
        {
            "text": text,
            "x": end,
            "y": row,
            "xanchor": "left",
            "xshift": 3,
            "showarrow": False,
            "bgcolor": PAPER,
        }
        for row, (text, end) in enumerate(zip(chart.totals, ends, strict=True))
    ]
    legend = {"orientation": "h", "traceorder": "normal", "x": 0, "y": 1.08}
    return data, {
        "barmode": "stack",
        "yaxis": {
            "type": "category",
            "autorange": "reversed",
            "fixedrange": True,
            "automargin": True,
            "ticksuffix": " ",
        },
        "shapes": shapes,
        "annotations": annotations,
        "hovermode": "y unified",
        "showlegend": True,
        "legend": legend | {"yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
    }


def _heat_map(chart: HeatMap) -> tuple[list[Spec], Spec]:
    scale = chart.colours
    low, high = (_position(scale, end) for end in scale.range)
    ticks = tuple((_position(scale, value), text) for value, text in scale.ticks)
    places = np.meshgrid(chart.xs + chart.origin, chart.ys + chart.origin)
    surface = {
        "type": "contour",
        "x": _numbers(chart.xs),
        "y": _numbers(chart.ys),
        "z": (np.log10(chart.values) if scale.log else chart.values).round(5).tolist(),
        "text": [
            [f"{z:.4g} at ({x:.5g}, {y:.5g})" for x, y, z in zip(*row, strict=True)]
            for row in zip(*(grid.tolist() for grid in (*places, chart.values)), strict=True)
        ],
        "hoverinfo": "text",
        "colorscale": [[i / (len(HEAT) - 1), colour] for i, colour in enumerate(HEAT)],
        "contours": {
            "start": low + (high - low) / HEAT_LEVELS,
            "end": high,
            "size": (high - low) / HEAT_LEVELS,
        },
        "line": {"width": 0},
        "colorbar": {"title": {"text": _text(scale.label), "side": "right"}, "thickness": 16}
        | tick_spec(ticks),
    }
    marks = [
        {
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
        for mark in chart.marks
    ]
    highest = max(chart.marks, key=lambda mark: mark.y, default=None)
    labels = [
        {
            "text": _text(mark.label),
            "x": _position(chart.x, mark.x),
            "y": _position(chart.y, mark.y),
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
    return [surface, *marks], {"yaxis": _axis(chart.y), "annotations": labels, "margin": {"t": 44}}


def _stem_chart(chart: StemChart) -> tuple[list[Spec], Spec]:
    stems = {
        "type": "data",
        "symmetric": False,
        "array": [0] * len(chart.ys),
        "width": 0,
        "color": INK,
    }
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": _numbers(chart.xs),
        "y": _numbers(chart.ys),
        "marker": {"color": INK, "size": 8 if len(chart.xs) <= 25 else 4},
        "error_y": stems | {"arrayminus": _numbers(chart.ys)},
        "cliponaxis": False,
        "hovertemplate": "mean %{x:.4~g}, probability %{y:.4~g}<extra></extra>",
    }
    y_axis = _axis(chart.y) | tick_spec(ticks_of(chart.y, 4))
    return [trace], {"yaxis": y_axis, "margin": {"t": 8}}
