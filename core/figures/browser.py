"""What `assets/chart/` needs to draw a figure: Plotly's JSON, a legend, and dark colours."""

from importlib.resources import files
from pathlib import Path

from ..assets import asset_text
from .axes import ticks_of
from .description import BarChart, Figure, LineChart
from .plotly_renderer import LINE_WIDTH, Spec, dash_pattern, plotly_spec, tick_spec
from .style import GRID, INK, MUTED, PAPER, SHADE, is_deep, on_dark


def plotly_js() -> Path:
    """The copy inside the plotly package, so that nothing is fetched from outside."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def chart_payload(figure: Figure) -> Spec:
    colours = [INK, MUTED, GRID, PAPER, SHADE]
    legend = []
    if isinstance(figure, BarChart):
        colours += [segment.colour for segment in figure.segments if is_deep(segment.colour)]
        legend = [
            {"label": segment.label, "colour": segment.colour, "dash": [], "width": 10}
            for segment in figure.segments
        ]
    if isinstance(figure, LineChart):
        colours += [line.style.colour for line in figure.lines]
        colours += [entry.style.colour for entry in figure.legend]
        legend = [
            {
                "id": entry.id,
                "label": entry.label,
                "group": entry.group,
                "shown": entry.shown,
                "colour": entry.style.colour,
                "dash": dash_pattern(entry.style),
                "width": LINE_WIDTH,
            }
            for entry in figure.legend
        ]
    return {
        "spec": plotly_spec(figure),
        "summary": figure.summary,
        "legend": legend,
        "narrowTicks": tick_spec(ticks_of(figure.x, 5)),
        "dark": {colour: on_dark(colour) for colour in colours},
    }


def chart_script(entry: str) -> str:
    """The chart's files as one script, ending with the file that starts it."""
    names = ("look", "labels", "legend", "chart", entry)
    return "\n".join(asset_text(f"chart/{name}.js") for name in names)
