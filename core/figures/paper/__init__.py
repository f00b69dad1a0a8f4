"""Each kind of figure, drawn into a panel with Matplotlib.

Free shapes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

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
from .lines import line_chart
from .maps import cell_map, heat_map
from .panel import Panel
from .rows import bar_chart, dot_chart, stem_chart
from .strokes import stroke


def drawing(panel: Panel, chart: Drawing) -> None:
    axes, unit = panel.bare_plot(chart.x, chart.y)
    for order, shape in enumerate(chart.shapes):
        match shape:
            case Outline():
                _outline(axes, shape, panel.pen, order)
            case Picture(x, y, side, pixels):
                axes.imshow(
                    pixels, "gray", vmin=0, vmax=1, extent=(x, x + side, y, y + side),
                    interpolation="none", aspect="auto", zorder=order,
                )  # fmt: skip
            case Writing():
                axes.text(
                    shape.x, shape.y, shape.text, color=shape.colour, ha=shape.align,
                    va="center_baseline", weight="bold" if shape.bold else "normal",
                    size=min(panel.em, (shape.height or np.inf) * unit), zorder=len(chart.shapes),
                )  # fmt: skip
    axes.set(xlim=chart.x.range, ylim=chart.y.range)


def _outline(axes: Axes, shape: Outline, pen: float, order: int) -> None:
    if shape.fill:
        axes.fill(shape.x, shape.y, color=shape.fill, linewidth=0, zorder=order)
    if shape.style:
        ends = slice(0, 2 if shape.fill else 0)  # past the first corner, so that it is joined
        x, y = np.r_[shape.x, shape.x[ends]], np.r_[shape.y, shape.y[ends]]
        axes.plot(x, y, zorder=order, **stroke(shape.style, pen))


_KINDS: dict[type, Callable[[Panel, Any], None]] = {LineChart: line_chart, Drawing: drawing}
_KINDS |= {BarChart: bar_chart, DotChart: dot_chart, StemChart: stem_chart}
_KINDS |= {CellMap: cell_map, HeatMap: heat_map}


def draw(panel: Panel, figure: Figure) -> None:
    panel.frame(figure)
    draw_plot(panel, figure)


def draw_plot(panel: Panel, figure: Figure) -> None:
    """Without its title, note and key."""
    _KINDS[type(figure)](panel, figure)
