"""Pieces of Plotly's JSON that every kind of figure uses."""

import html
import math
from typing import Any

import numpy as np

from ...support.arrays import Floats
from ..axes import fraction, ticks_of
from ..description import Axis, Rule, Ticks
from ..style import GRID, INK, MUTED, Style

Spec = dict[str, Any]

FONT_SIZE = 16
LINE_WIDTH = 2.6
_MOST_TICKS = 10
CHARACTER_WIDTH = 0.54 * FONT_SIZE


def dash_pattern(style: Style) -> list[float]:
    return [round(length * LINE_WIDTH, 1) for length in style.dash]


def as_text(text: str) -> str:
    """Escapes a text, since Plotly would read its tags and entities as HTML."""
    return html.escape(text, quote=False)


def as_numbers(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def position(axis: Axis, value: float) -> float:
    return math.log10(value) if axis.log else value


def axis_spec(axis: Axis, zoomable: bool = False) -> Spec:
    spec: Spec = {
        "title": {"text": as_text(axis.label), "standoff": 8, "font": {"size": FONT_SIZE + 1}},
        "type": "log" if axis.log else "linear",
        "range": [position(axis, end) for end in axis.range],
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


def rule_spec(axis: Axis, rule: Rule | None) -> tuple[list[Spec], list[Spec]]:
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
        "text": as_text(rule.label),
        "x": position(axis, rule.x),
        "yref": "paper",
        "y": 1,
    }
    return (
        [line | {"line": {"color": MUTED, "width": 1.5}, "layer": "between"}],
        [label | {"yanchor": "bottom", "showarrow": False, "font": {"color": INK}}],
    )


def stroke(style: Style) -> Spec:
    dash = ",".join(f"{length}px" for length in dash_pattern(style)) or "solid"
    return {"color": style.colour, "width": LINE_WIDTH * style.weight, "dash": dash}
