"""A figure with its words and its table, whether it comes from a scenario, a run or an upload."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...figures.description import Axis, Figure, LineChart
from ...scenario import Scenario
from .view import Rows


@dataclass(frozen=True)
class Exhibit:
    figure: Figure
    reading: str  # the line under it, read off the numbers
    notes: Sequence[str] = ()  # what a reader could misread
    rows: Rows = field(default_factory=list)
    is_markdown: bool = False  # if False, its texts are literal, and may hold a user's words
    not_applying: Sequence[str] = ()  # those of the notes that name bounds with no value
    # For exports of a run or an upload, which no scenario describes.
    setting: str = ""  # whole sentences on what gave these numbers
    scope: str = ""  # what the numbers cover, for a caption: too long to print under the figure
    table_subject: str = ""  # what the rows hold, where the figure's summary does not say it


# By the name on its tab. Each is a function, so that only the chosen one is computed.
Exhibits = Mapping[str, Callable[[], Exhibit]]


def framed(figure: Figure, scenario: Scenario) -> Figure:
    """The figure with the scenario's title and zoom."""
    if isinstance(figure, LineChart):
        x, y = zoomed(figure.x, scenario.xrange), zoomed(figure.y, scenario.yrange)
        figure = replace(figure, x=x, y=y)
    return replace(figure, title=scenario.title)


def zoomed(axis: Axis, span: tuple[float, float] | None) -> Axis:
    return replace(axis, range=span, ticks=()) if span and (span[0] > 0 or not axis.log) else axis
