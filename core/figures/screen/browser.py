"""What `assets/chart/` needs to draw a figure: Plotly's JSON, a legend, frames and dark colours.

Figure descriptions as one interactive HTML file that needs no network.
"""

import html
import json
import math
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from string import Template

from ...support.assets import asset_text
from ...support.wording import exact
from ..axes import ticks_of
from ..description import BarChart, CellMap, DotChart, Figure, LegendEntry, LineChart, Slider
from ..print_options import PrintOptions, lettered
from ..style import GRID, INK, MUTED, PAPER, SHADE, is_deep, on_dark
from .renderer import plotly_spec
from .spec import LINE_WIDTH, Spec, dash_pattern, tick_spec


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


def render(figures: Sequence[Figure], look: PrintOptions) -> bytes:
    """Each of several panels keeps its own legend, whose clicks hide its curves."""
    charts = [_with_shown_legend(figure) for figure in figures]
    title, columns = charts[0].title or charts[0].summary, 1
    if charts[1:]:
        charts = [replace(x, title=lettered(place, x.title)) for place, x in enumerate(charts)]
        title, columns = look.title or title, min(look.per_row or 2, len(charts))
    height = "calc(100vh - 24px)"
    if charts[1:]:
        height = f"max(440px, (100vh - 80px) / {math.ceil(len(charts) / columns)})"
    payloads = [chart_payload(x) | {"height": height, "large": not charts[1:]} for x in charts]
    page = Template(asset_text("chart/standalone.html")).substitute(
        title=html.escape(title),
        heading=html.escape(look.title if charts[1:] else ""),
        columns=columns,
        style=asset_text("chart/chart.css"),
        plotly=plotly_js().read_text(encoding="utf-8"),
        # With < escaped, a title cannot close the script element that holds this.
        payloads=json.dumps(payloads).replace("<", "\\u003c"),
        script=chart_script("viewing", "standalone"),
    )
    return page.encode()


def _with_shown_legend(figure: Figure) -> Figure:
    """The file holds no numbers for the other bounds."""
    if not isinstance(figure, LineChart):
        return figure
    return replace(figure, legend=tuple(entry for entry in figure.legend if entry.shown))
