"""Turn any figure's description into a whole Plotly figure.

`plotly_spec` takes the traces and layout from the function for that kind of chart, and adds the
fonts, margins and title that all kinds share. It builds plain dictionaries (`Spec`), which is far
quicker than calling Plotly's classes. This module also renders the one kind without axes, the
`Drawing`, which is made of outlines, small grey pictures and texts.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..description import (
    BarChart,
    CellMap,
    DotChart,
    Drawing,
    Figure,
    HeatMap,
    LineChart,
    Outline,
    Picture,
    StemChart,
    Writing,
)
from ..style import INK, PAPER
from .lines import line_chart
from .maps import cell_map, heat_map
from .rows import bar_chart, dot_chart, stem_chart
from .spec import CHARACTER_WIDTH, FONT_SIZE, Spec, as_numbers, as_text, axis_spec, stroke

if TYPE_CHECKING:
    from plotly.graph_objects import Figure as PlotlyFigure


def _drawing(chart: Drawing) -> tuple[list[Spec], Spec]:
    """Return the traces and the layout of free shapes, on hidden axes that share one scale."""
    traces = [
        _outline(shape) if isinstance(shape, Outline) else _picture(shape)
        for shape in chart.shapes
        if not isinstance(shape, Writing)
    ]
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    writings = [shape for shape in chart.shapes if isinstance(shape, Writing)]
    return [*traces, _writings(writings)], {
        "xaxis": hidden | {"range": list(chart.x.range)},
        "yaxis": hidden | {"range": list(chart.y.range), "scaleanchor": "x"},
        "hovermode": False,
        "margin": dict.fromkeys("lrtb", 4),
    }


def _outline(shape: Outline) -> Spec:
    """Return the trace of a line or a polygon. A filled one is closed by its first point."""
    closing = slice(0, 1 if shape.fill else 0)
    return {
        "type": "scatter",
        "mode": "lines" if shape.style else "none",
        "x": as_numbers(np.r_[shape.x, shape.x[closing]].round(4)),
        "y": as_numbers(np.r_[shape.y, shape.y[closing]].round(4)),
        **({"line": stroke(shape.style)} if shape.style else {}),
        **({"fill": "toself", "fillcolor": shape.fill} if shape.fill else {}),
    }


def _picture(shape: Picture) -> Spec:
    """Return a small grey picture as a heat map, in 100 levels to keep the JSON short."""
    rows, columns = shape.pixels.shape
    return {
        "type": "heatmap",
        "x": np.linspace(shape.x, shape.x + shape.side, columns + 1).tolist(),
        "y": np.linspace(shape.y, shape.y + shape.side, rows + 1).tolist(),
        "z": np.round(99 * shape.pixels[::-1]).astype(int).tolist(),
        "zmin": 0,
        "zmax": 99,
        "colorscale": [[0, "black"], [1, "white"]],
        "showscale": False,
    }


def _writings(shapes: list[Writing]) -> Spec:
    """Return all texts of a drawing as one trace, since many annotations would be slow.

    `meta` holds the greatest height of each text, to which our script in the browser fits the type.
    """
    text_positions = {"left": "middle right", "center": "middle center", "right": "middle left"}
    return {
        "type": "scatter",
        "mode": "text",
        "uid": "writings",
        "x": [shape.x for shape in shapes],
        "y": [shape.y for shape in shapes],
        "text": [as_text(shape.text) for shape in shapes],
        "textposition": [text_positions[shape.align] for shape in shapes],
        "textfont": {
            "color": [shape.colour for shape in shapes],
            "weight": [700 if shape.bold else 400 for shape in shapes],
        },
        "meta": [shape.height for shape in shapes],
        "cliponaxis": False,
    }


_RENDERERS: dict[type, Callable[[Any], tuple[list[Spec], Spec]]] = {
    LineChart: line_chart,
    BarChart: bar_chart,
    DotChart: dot_chart,
    StemChart: stem_chart,
    CellMap: cell_map,
    HeatMap: heat_map,
    Drawing: _drawing,
}


def to_plotly(figure: Figure) -> "PlotlyFigure":
    """Return a `plotly.graph_objects.Figure`, to show in a notebook or to change further.

    Args:
        figure: A description, from `figure`.
    """
    from plotly.graph_objects import Figure as PlotlyFigure  # Plotly is slow to import.

    return PlotlyFigure(plotly_spec(figure))


def plotly_spec(figure: Figure) -> Spec:
    """Return a figure as Plotly's JSON, with its traces under "data" and its "layout".

    The title, the note and a line chart's key become lines of Plotly's title.
    """
    data, layout = _RENDERERS[type(figure)](figure)
    common: Spec = {
        "template": {"layout": {}},
        "font": {"size": FONT_SIZE, "color": INK, "family": '"Source Sans", sans-serif'},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "showlegend": False,
        "xaxis": axis_spec(figure.x),
        "hoverlabel": {"bgcolor": PAPER, "font": {"color": INK}, "namelength": -1},
    }
    widest = max(map(len, layout["yaxis"].get("ticktext", [])), default=0)
    margin = {"l": round(46 + CHARACTER_WIDTH * widest), "r": 16, "t": 26, "b": 58}
    margin |= layout.pop("margin", {})
    key = figure.key if isinstance(figure, LineChart) else ()
    key_line = "    ".join(f"{entry.symbol} {entry.label}" for entry in key)
    if headings := [text for text in (figure.title, figure.note, key_line) if text]:
        margin["t"] += 30 * len(headings)
        common["title"] = {
            "text": "<br>".join(map(as_text, headings)),
            "x": 0.5,
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 8},
        }
    return {"data": data, "layout": common | layout | {"margin": margin}}
