"""Ranges and ticks for axes.

Where each curve's own label goes: beside its right end, clear of the others.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..support.arrays import Floats
from ..support.wording import number, scientific
from .description import Axis, Line, LineChart, Ticks

_ROUND_MANTISSAS = (1, 1.5, 2, 3, 5, 7)
_NARROWEST = 1e-305  # below this, floats lose their digits, and a range cannot be divided


def drawable(values: Floats, log: bool) -> Floats:
    """NaN wherever the axis has no place for a value."""
    return np.where(np.isfinite(values) & ((values > _NARROWEST) | (not log)), values, np.nan)


def tight_range(values: Floats, log: bool) -> tuple[float, float]:
    """The range from the least value to the greatest, widened if they are equal."""
    values = drawable(values, log)
    if np.isnan(values).all():
        return 0.1, 1.0
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if high - low > _NARROWEST:
        return low, high
    return (low / 2, high * 2) if low > _NARROWEST else (0.0, 1.0)


def roomy_range(values: Floats, log: bool) -> tuple[float, float]:
    """A range with round ends, so that the axis holds still while a slider moves a little."""
    low, high = tight_range(values, log)
    if not log:
        return 0.0, _round_outwards(high * 1.03, up=True) if high > 0 else 1.0
    return _round_outwards(low / 1.12, up=False), _round_outwards(high * 1.08, up=True)


def fitted_axis(
    label: str,
    values: Floats,
    scale: str,
    usually_log: bool,
    zoom: tuple[float, float] | None,
    roomy: bool,
) -> Axis:
    """An axis around the values, unless the user has chosen a `scale` or a `zoom`."""
    log = usually_log if scale == "auto" else scale == "log"
    whole = (roomy_range if roomy else tight_range)(values, log)
    if zoom and log and zoom[0] <= 0:  # a log axis has no such start, so keep only the end
        zoom = (min(whole[0], zoom[1] / 10), zoom[1]) if zoom[1] > 0 else None
    return Axis(label, zoom or whole, log)


def fraction(axis: Axis, values: Floats) -> Floats:
    """Where values fall along the axis: 0 at its start and 1 at its end."""
    ends, values = np.array(axis.range), drawable(values, axis.log)
    if axis.log:
        ends, values = np.log(ends), np.log(values)
    return np.asarray((values - ends[0]) / (ends[1] - ends[0]))


def within(axis: Axis, values: Floats) -> Floats:
    """NaN for values beyond the axis's ends."""
    return np.where(np.abs(fraction(axis, values) - 0.5) <= 0.5 + 1e-9, values, np.nan)


def ticks_of(axis: Axis, most: int, across: bool = True) -> Ticks:
    """The axis's own ticks or round ones. Long labels side by side (`across`) need more room."""
    if axis.ticks:
        return axis.ticks[:: math.ceil(len(axis.ticks) / most)]
    ticks = round_ticks(*axis.range, axis.log, most)
    longest = max((len(text) for _, text in ticks), default=0)
    return (
        ticks
        if longest <= 6 or not across
        else round_ticks(*axis.range, axis.log, max(3, most * 6 // longest))
    )


def round_ticks(low: float, high: float, log: bool, most: int) -> Ticks:
    """At most `most` round values from low to high, with their labels."""
    values = _log_ticks(low, high, most) if log else []
    if high - low < _NARROWEST:
        values = [low, high]
    elif len(values) < (3 if high < 10 * low else 2):
        unit = 10.0 ** math.floor(math.log10((high - low) / most))
        step = next(unit * k for k in (1, 2, 5, 10, 20) if (high - low) / (unit * k) < most)
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        values = [step * k for k in range(first, last + 1)]
    texts = [number(float(f"{value:.12g}"), 12).replace("-", "−") for value in values]
    if not log and low >= 1000 and high < 10_000:  # these may be years
        texts = [text.replace(",", "") for text in texts]
    if log and not all(1e-4 <= value < 1e6 for value in values):  # one notation for all
        texts = [
            text if 0.1 <= x <= 100 else scientific(x)
            for x, text in zip(values, texts, strict=True)
        ]
    return tuple(zip(values, texts, strict=True))


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for mantissas in ((1, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        values = [float(f"{k}e{decade}") for decade in decades for k in mantissas]
        values = [value for value in values if low * (1 - 1e-9) <= value <= high * (1 + 1e-9)]
        if len(values) <= most:
            return values
    stride = math.ceil(len(values) / most)
    return [value for value in values if round(math.log10(value)) % stride == 0]


def _round_outwards(value: float, up: bool) -> float:
    decade = math.floor(math.log10(value))
    steps = [float(f"{k}e{d}") for d in (decade - 1, decade, decade + 1) for k in _ROUND_MANTISSAS]
    return min(s for s in steps if s >= value) if up else max(s for s in steps if s <= value)


@dataclass(frozen=True)
class PlacedLabel:
    """Heights are fractions of the plot's."""

    line: Line
    text: str
    anchor: float
    height: float


def place_labels(chart: LineChart, spacing: float) -> list[PlacedLabel]:
    """The least movement that keeps labels `spacing` apart and inside the plot's height."""
    ends = [
        (end, line) for line in chart.lines if line.label and (end := _end(chart, line)) is not None
    ]
    ends.sort(key=lambda pair: pair[0])
    if not ends:
        return []
    anchors = np.clip([end for end, _ in ends], 0, 1)
    stack = min(spacing, 1 / len(ends)) * np.arange(len(ends))
    heights = np.clip(_nearest_increasing(anchors - stack), 0, 1 - stack[-1]) + stack
    return [
        PlacedLabel(line, line.label + (" ↑" if end > 1 else " ↓" if end < 0 else ""), at, height)
        for (end, line), at, height in zip(ends, anchors.tolist(), heights.tolist(), strict=True)
    ]


def place_shading_label(chart: LineChart, width: float, height: float) -> float | None:
    """The middle of a free stretch along the top, inside the region. None if there is none."""
    if chart.shading is None:
        return None
    edges = [(chart.shading.x, chart.shading.y), *((line.x, line.y) for line in chart.lines)]
    floor, *paths = ((fraction(chart.x, x), fraction(chart.y, y)) for x, y in edges)
    rule = float(fraction(chart.x, np.array(chart.rule.x))) if chart.rule else np.inf
    middles = np.linspace(width / 2 + 0.01, 0.99 - width / 2, 21)
    for middle in sorted(middles.tolist(), key=lambda middle: abs(middle - 0.5)):
        stretch = np.linspace(middle - width / 2, middle + width / 2, 25)
        outside = np.any(np.interp(stretch, *floor) > 1 - height)
        heights = [np.interp(stretch, *path) for path in paths]
        crossed = any(ys.max() > 1 - height and ys.min() < 1 for ys in heights)
        if not (outside or crossed or abs(rule - middle) < width / 2):
            return float(middle)
    return None


def _nearest_increasing(values: Floats) -> Floats:
    """Isotonic regression by its max–min formula. SciPy's takes 0.2 s to import."""
    ends, sums = range(len(values)), [0.0, *np.cumsum(values).tolist()]

    def least_mean(first: int, inside: int) -> float:
        return min((sums[last + 1] - sums[first]) / (last + 1 - first) for last in ends[inside:])

    return np.array([max(least_mean(first, k) for first in ends[: k + 1]) for k in ends])


def _end(chart: LineChart, line: Line) -> float | None:
    """The height at which the line leaves the plot on the right, or stops before it."""
    across, up = fraction(chart.x, line.x), fraction(chart.y, line.y)
    drawn = np.isfinite(across + up)
    if drawn.any():
        return float(np.interp(1.0, across[drawn], up[drawn]))
    return -1.0 if np.any(line.y == 0) else None  # all 0, below a log axis
