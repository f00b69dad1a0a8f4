"""A figure that no scenario can redraw, such as a run's or an upload's, with its words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar, cast

from ..figures.description import Axis, Figure, LineChart
from ..scenario import Scenario
from .view import Rows

F = TypeVar("F", bound=Figure)


@dataclass(frozen=True)
class Panel:
    """All its texts are plain, so they may hold a user's words."""

    figure: Figure
    reading: str  # the line under it, read off the numbers
    notes: Sequence[str] = ()  # what a reader could misread
    rows: Rows = field(default_factory=list)


# By the name on its tab. Only the chosen one is drawn.
Panels = Mapping[str, Callable[[], Panel]]


def framed(figure: F, scenario: Scenario) -> F:
    """With the scenario's title and zoom."""
    chart: Figure = figure
    if isinstance(chart, LineChart):
        x, y = _zoomed(chart.x, scenario.xrange), _zoomed(chart.y, scenario.yrange)
        chart = replace(chart, x=x, y=y)
    return cast(F, replace(chart, title=scenario.title or chart.title))


def _zoomed(axis: Axis, span: tuple[float, float] | None) -> Axis:
    return replace(axis, range=span, ticks=()) if span and (span[0] > 0 or not axis.log) else axis
