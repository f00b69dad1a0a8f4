"""A figure description as Plotly's JSON. One dictionary is far quicker than `go.Figure` calls.

Free shapes.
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
from .region import Region
from .rows import bar_chart, dot_chart, stem_chart
from .spec import CHARACTER_WIDTH, FONT_SIZE, Spec, as_numbers, as_text, axis_spec, stroke


def drawing(chart: Drawing) -> tuple[list[Spec], Spec]:
    data = [
        _outline(shape) if isinstance(shape, Outline) else _picture(shape)
        for shape in chart.shapes
        if not isinstance(shape, Writing)
    ]
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    writings = [shape for shape in chart.shapes if isinstance(shape, Writing)]
    return [*data, _writings(writings)], {
        "xaxis": hidden | {"range": list(chart.x.range)},
        "yaxis": hidden | {"range": list(chart.y.range), "scaleanchor": "x"},
        "hovermode": False,
        "margin": dict.fromkeys("lrtb", 4),
    }


def _outline(shape: Outline) -> Spec:
    ends = slice(0, 1 if shape.fill else 0)
    return {
        "type": "scatter",
        "mode": "lines" if shape.style else "none",
        "x": as_numbers(np.r_[shape.x, shape.x[ends]].round(4)),
        "y": as_numbers(np.r_[shape.y, shape.y[ends]].round(4)),
        **({"line": stroke(shape.style)} if shape.style else {}),
        **({"fill": "toself", "fillcolor": shape.fill} if shape.fill else {}),
    }


def _picture(shape: Picture) -> Spec:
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
    """All texts as one trace, since many annotations are slow. The browser sizes them."""
    beside = {"left": "middle right", "center": "middle center", "right": "middle left"}
    return {
        "type": "scatter",
        "mode": "text",
        "uid": "writings",
        "x": [shape.x for shape in shapes],
        "y": [shape.y for shape in shapes],
        "text": [as_text(shape.text) for shape in shapes],
        "textposition": [beside[shape.align] for shape in shapes],
        "textfont": {
            "color": [shape.colour for shape in shapes],
            "weight": [700 if shape.bold else 400 for shape in shapes],
        },
        "meta": [shape.height for shape in shapes],
        "cliponaxis": False,
    }


if TYPE_CHECKING:
    from plotly.graph_objects import Figure as PlotlyFigure

_KINDS: dict[type, Callable[[Any], tuple[list[Spec], Spec]]] = {LineChart: line_chart}
_KINDS |= {BarChart: bar_chart, DotChart: dot_chart, StemChart: stem_chart}
_KINDS |= {CellMap: cell_map, HeatMap: heat_map, Drawing: drawing}


def to_plotly(figure: Figure) -> "PlotlyFigure":
    """A `plotly.graph_objects.Figure`, to show in a notebook or to change further.

    Args:
        figure: A description, from `figure`.
    """
    from plotly.graph_objects import Figure as PlotlyFigure  # slow to import

    return PlotlyFigure(plotly_spec(figure))


def plotly_spec(figure: Figure, region: Region | None = None) -> Spec:
    """The whole Plotly figure, or with a `region` only what this chart adds to a larger one."""
    data, layout = _KINDS[type(figure)](figure)
    if region:
        data, layout = region.holding(data, {"xaxis": axis_spec(figure.x)} | layout)
        return {"data": data, "layout": layout}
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
