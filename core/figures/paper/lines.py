"""Curves, with their labels and the shading."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..axes import drawable, place_labels, place_shading_label, within
from ..description import Line, LineChart, Shading
from ..style import BAND_OPACITY, SHADE, SHADE_OPACITY
from .panel import Panel, draw_rule
from .strokes import line_look, symbol_look

_LABEL_SPACING = 1.12  # in ems
_BRACKET = re.compile(r" \(([^()$\\]{7,})\)")


def legend_lines(chart: LineChart) -> list[Line]:
    """The curves that a legend would name. There are none if two look the same, since only
    labels beside them can then tell them apart."""
    drawn = {label.line.id for label in place_labels(chart, 0)}
    lines = [line for line in chart.lines if line.label and line.id in drawn]
    return lines if len({(x.style, x.opacity, x.joined) for x in lines}) == len(lines) else []


def line_chart(panel: Panel, chart: LineChart) -> None:
    is_labelled = not (panel.has_legend and legend_lines(chart))
    if is_labelled:
        chart = _with_footnotes(panel, chart)
    em, texts = panel.em, [label.text for label in place_labels(chart, 0) if is_labelled]
    right = 3.2 * em + panel.measure(*texts) if texts else 1.5 * em
    top, rows = (1.4 if chart.rule else 0.7) * em, max(4, _LABEL_SPACING * len(texts))
    axes = panel.plot(chart.x, chart.y, right, top, rows)
    if chart.shading:
        _shading(panel, axes, chart, chart.shading)
    draw_rule(panel, axes, chart, chart.rule)
    for line in (*chart.faint, *chart.lines):
        _line(panel, axes, chart, line)
    if is_labelled:
        _labels(panel, axes, chart)


def _labels(panel: Panel, axes: Axes, chart: LineChart) -> None:
    em, (width, height) = panel.em, panel.extent(axes).size
    # Each label has a sample of its dash, which tells curves that end together apart in grey.
    beside: dict[str, Any] = {
        "transform": axes.transAxes,
        "clip_on": False,
        "scalex": False,
        "scaley": False,
    }
    bend, start, end, text = (1 + ems * em / width for ems in (0.8, 0.95, 2.65, 2.9))
    for label in place_labels(chart, _LABEL_SPACING * em / height):
        colour, up = label.line.style.colour, label.height
        axes.plot([1, bend], [label.anchor, up], color=colour, linewidth=0.04 * em, **beside)
        look: dict[str, Any] = {**line_look(label.line, em, panel.pen), "markevery": [1]}
        axes.plot(np.linspace(start, end, 3), [up] * 3, **look, **beside)
        axes.text(
            text, up, label.text, color=colour, va="center_baseline", transform=axes.transAxes
        )


def _with_footnotes(panel: Panel, chart: LineChart) -> LineChart:
    """Where labels would squeeze the plot, their bracketed warnings go below it."""
    found = (_BRACKET.search(line.label) for line in chart.lines)
    signs = dict(zip(dict.fromkeys(match[1] for match in found if match), "*†‡", strict=False))
    squeezed = panel.measure(*(line.label for line in chart.lines)) > 0.27 * panel.width
    spare = (panel.height - panel.top - panel.bottom) / panel.em - _LABEL_SPACING * len(chart.lines)
    if not (signs and squeezed and spare > 6):
        return chart
    panel.footnote("   ".join(f"{sign} {words}" for words, sign in signs.items()))

    def shorter(line: Line) -> Line:
        return replace(line, label=_BRACKET.sub(lambda m: signs.get(m[1], m[0]), line.label))

    return replace(chart, lines=tuple(map(shorter, chart.lines)))


def _line(panel: Panel, axes: Axes, chart: LineChart, line: Line) -> None:
    x, y = drawable(line.x, chart.x.log), drawable(line.y, chart.y.log)
    if line.band:
        low, high = np.clip(line.band, *chart.y.range)
        axes.fill_between(x, low, high, color=line.style.colour, alpha=BAND_OPACITY, linewidth=0)
    dotted = chart.dotted or bool(np.isfinite(y).sum() == 1)
    axes.plot(x, y, gid=line.id, **line_look(line, panel.em, panel.pen, dotted))
    if line.rings and line.has_rings:
        # A ring on the plot's edge is drawn whole, so those beyond the edge are left out here.
        x, y = within(chart.x, line.rings[0]), within(chart.y, line.rings[1])
        look = symbol_look("○", line.style.colour, 0.75 * panel.em)
        axes.plot(x, y, gid=line.rings_id, alpha=line.opacity, clip_on=False, **look)


def _shading(panel: Panel, axes: Axes, chart: LineChart, shading: Shading) -> None:
    floor, x = np.clip(shading.y, *chart.y.range), drawable(shading.x, chart.x.log)
    axes.fill_between(x, floor, chart.y.range[1], color=SHADE, alpha=SHADE_OPACITY, linewidth=0)
    width, height = panel.extent(axes).size
    for text in (shading.label, shading.label.split()[0]):
        room = (panel.measure(text) + 0.4 * panel.em) / width, 1.4 * panel.em / height
        if (across := place_shading_label(chart, *room)) is not None:
            up = 1 - 1.05 * panel.em / height
            axes.text(across, up, text, color=SHADE, ha="center", transform=axes.transAxes)
            return
