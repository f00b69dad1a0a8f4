"""A figure that no scenario can redraw, such as a run's or an upload's, with its words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..figures.description import Axis, Figure, LineChart
from ..scenario import Scenario
from .view import Rows


@dataclass(frozen=True)
class Panel:
    """All its texts are plain, so they may hold a user's words."""

    figure: Figure
    reading: str  # the line under it, read off the numbers
    notes: Sequence[str] = ()  # what a reader could misread
    rows: Rows = field(default_factory=list)


# By the name on its tab. Only the chosen one is drawn.
Panels = Mapping[str, Callable[[], Panel]]


def framed(figure: Figure, scenario: Scenario) -> Figure:
    """With the scenario's title and zoom."""
    if isinstance(figure, LineChart):
        x, y = _zoomed(figure.x, scenario.xrange), _zoomed(figure.y, scenario.yrange)
        figure = replace(figure, x=x, y=y)
    return replace(figure, title=scenario.title or figure.title)


def _zoomed(axis: Axis, span: tuple[float, float] | None) -> Axis:
    return replace(axis, range=span, ticks=()) if span and (span[0] > 0 or not axis.log) else axis
