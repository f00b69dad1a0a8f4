"""Pieces that several kinds of figure use."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..axes import fraction
from ..description import (
    Figure,
    Rule,
)
from ..style import MUTED, Style
from .sheet import Sheet


def stroke(style: Style, em: float) -> dict[str, Any]:
    return {
        "color": style.colour,
        "linewidth": 0.135 * em * style.weight,
        "linestyle": (0, style.dash) if style.dash else "-",
        "solid_capstyle": "butt",
    }


def draw_rule(sheet: Sheet, axes: Axes, chart: Figure, rule: Rule | None) -> None:
    if (
        rule is None
        or not -1e-9 <= (across := float(fraction(chart.x, np.array(rule.x)))) <= 1 + 1e-9
    ):
        return
    axes.axvline(rule.x, color=MUTED, linewidth=0.07 * sheet.em, zorder=0.9)
    half = sheet.measure(rule.label) / 2
    middle = min(max(across * axes.bbox.width, half), axes.bbox.width - half)
    sheet.write(axes.bbox.x0 + middle, axes.bbox.y1 + 0.4 * sheet.em, rule.label, ha="center")
