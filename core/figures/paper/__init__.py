"""Each kind of figure, drawn on a sheet with Matplotlib."""

from ..description import (
    BarChart,
    CellMap,
    DotChart,
    Drawing,
    Figure,
    HeatMap,
    LineChart,
    StemChart,
)
from .drawing import drawing
from .lines import line_chart
from .maps import cell_map, heat_map
from .rows import bar_chart, dot_chart, stem_chart
from .sheet import Sheet


def draw(sheet: Sheet, figure: Figure) -> None:
    sheet.frame(figure)
    match figure:
        case LineChart():
            line_chart(sheet, figure)
        case BarChart():
            bar_chart(sheet, figure)
        case DotChart():
            dot_chart(sheet, figure)
        case CellMap():
            cell_map(sheet, figure)
        case Drawing():
            drawing(sheet, figure)
        case HeatMap():
            heat_map(sheet, figure)
        case StemChart():
            stem_chart(sheet, figure)
