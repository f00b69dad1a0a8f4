"""What `assets/chart/` needs to draw a figure: Plotly's JSON, a legend, frames and dark colours."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from ..support.assets import asset_text
from ..support.wording import exact
from .axes import ticks_of
from .description import BarChart, CellMap, DotChart, Figure, LegendEntry, LineChart, Slider
from .plotly_renderer import plotly_spec
from .screen.parts import LINE_WIDTH, Spec, dash_pattern, tick_spec
from .style import GRID, INK, MUTED, PAPER, SHADE, is_deep, on_dark


def plotly_js() -> Path:
    """The copy inside the plotly package, so that nothing is fetched from outside."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def chart_script(*entries: str) -> str:
    """The chart's files as one script, ending with those that start it."""
    names = ("elements", "look", "ticks", "labels", "motion", "legend", "slider", "chart", *entries)
    return "\n".join(asset_text(f"chart/{name}.js") for name in names)


def chart_payload(figure: Figure) -> Spec:
    colours = [INK, MUTED, GRID, PAPER, SHADE]
    legend: list[Spec] = [vars(entry) for entry in figure.key]
    if isinstance(figure, BarChart):
        colours += [segment.colour for segment in figure.segments if is_deep(segment.colour)]
    if isinstance(figure, DotChart):
        colours += [colour for dots in figure.series for colour in dots.colours]
    if isinstance(figure, LineChart):
        colours += [line.style.colour for line in figure.lines]
        legend = [_legend_entry(entry) for entry in figure.legend] or legend
        figure = replace(figure, key=())
    slider = figure.slider if isinstance(figure, LineChart) else None
    return {
        # The browser sets these two itself, since Plotly cannot wrap text.
        "spec": plotly_spec(replace(figure, title="", note="")),
        "title": figure.title,
        "xName": figure.x.name,
        "note": figure.note,
        "summary": figure.summary,
        "legend": legend,
        "slider": _slider(slider) if slider else None,
        "cells": [figure.xs.tolist(), figure.ys.tolist()] if isinstance(figure, CellMap) else None,
        "narrowTicks": {
            f"{name}axis": tick_spec(ticks_of(axis, most))
            for name, axis, most in (("x", figure.x, 5), ("y", getattr(figure, "y", None), 6))
            if axis
        },
        "dark": {colour: on_dark(colour) for colour in colours},
    }


def _legend_entry(entry: LegendEntry) -> Spec:
    style = entry.style
    look = {"colour": style.colour, "dash": dash_pattern(style), "diamonds": style.diamonds}
    return {k: x for k, x in vars(entry).items() if k != "style"} | look | {"width": LINE_WIDTH}


def _slider(slider: Slider) -> Spec:
    frames = zip(slider.values, slider.frames(), strict=True)
    return {
        "name": slider.name,
        "label": slider.label,
        "current": slider.current,
        "text": exact(slider.current),
        "frames": [{"value": x, "text": exact(x)} | _frame(chart) for x, chart in frames],
    }


def _frame(chart: LineChart) -> Spec:
    """Return only what moves from one of a slider's frames to the next."""
    spec = plotly_spec(replace(chart, faint=(), key=()))
    ringed = {line.id for line in chart.lines if line.rings}  # their points step aside for rings

    def moving(trace: Spec) -> tuple[str, ...]:
        has_own_x = trace["mode"] == "markers" or trace["uid"] in ringed
        return ("y", "name", "x") if has_own_x else ("y", "name")

    return {
        "traces": {
            trace["uid"]: {key: trace[key] for key in moving(trace)} for trace in spec["data"]
        },
        "shapes": spec["layout"]["shapes"],
        "annotations": [
            a for a in spec["layout"]["annotations"] if a["name"] in ("rule", "region")
        ],
    }
