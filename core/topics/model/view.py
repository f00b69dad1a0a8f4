"""All that pages and exports need to know about one figure.

A figure with its words and its table, whether it comes from a scenario, a run or an upload.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...analysis.ranking import TextRow
from ...bounds.bound import Bound
from ...figures.description import Axis, Figure, LineChart
from ...scenario import Scenario
from ...support.workload import Computation

Rows = list[TextRow]
Names = tuple[str, ...]
Stated = Names | Callable[[Scenario], Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class View:
    """One figure, as functions of a scenario. Its texts are our own, and hold no user's words."""

    name: str  # on its tab
    draw: Callable[[Scenario], Figure]
    takeaway: Callable[[Scenario], str]  # the line under it, read off the numbers
    subject: Callable[[Scenario], str]  # what it shows, to open its exported caption
    # What a reader could misread. The second argument is the drawn figure.
    notes: Callable[[Scenario, Any], list[str]] = lambda scenario, figure: []
    rows: Callable[[Scenario], Rows] = lambda scenario: []  # the table below it
    needs: Callable[[Scenario], Iterable[Computation]] = (
        lambda scenario: ()
    )  # its slow computations
    # The parameters that its caption states. By default, the setting behind the bounds shown.
    caption_names: Stated | None = None
    table_names: Stated | None = None  # the same for its table, where they differ
    table_subject: Callable[[Scenario], str] | None = None  # where `subject` is not of the table
    # The catalogue's bounds in it, where its lines or rows do not carry their ids.
    bounds: Callable[[Scenario], Iterable[str]] | None = None
    # The scenario whose `bounds` the user expects in it, if that is not told by the field above.
    asked: Callable[[Scenario], Scenario] | None = None
    # Why it leaves out a chosen bound that has a value, as a phrase to follow "Left out,".
    leaves_out: Callable[[Scenario, Bound], str] | None = None
    guaranteed: bool = True  # whether its caption says what those bounds promise
    per_draw: bool = False  # whether its bounds are those of drawn training sets, not expected ones
    of_problem: bool = True  # whether it is always drawn in the scenario's own problem
    question: str = ""  # the page's title for this figure, if it has its own
    heading: str = ""  # for a figure that is also shown below the page's main one
    # The controls that stay on screen when it is presented.
    controls: Callable[[Scenario], Names] = lambda scenario: scenario.sliders[:2]
    sweeps: bool = False  # whether it follows the sweep, the pins and `drag`


@dataclass(frozen=True)
class ExplainedFigure:
    figure: Figure
    takeaway: str  # the line under it, read off the numbers
    notes: Sequence[str] = ()  # what a reader could misread
    rows: Rows = field(default_factory=list)
    is_markdown: bool = False  # if False, its texts are literal, and may hold a user's words
    not_applying: Sequence[str] = ()  # those of the notes that name bounds with no value
    # For exports of a run or an upload, which no scenario describes.
    setting: str = ""  # whole sentences on what gave these numbers
    scope: str = ""  # what the numbers cover, for a caption: too long to print under the figure
    table_subject: str = ""  # what the rows hold, where the figure's summary does not say it


# By the name on its tab. Each is a function, so that only the chosen one is computed.
ExplainedFigures = Mapping[str, Callable[[], ExplainedFigure]]


def framed(figure: Figure, scenario: Scenario) -> Figure:
    """The figure with the scenario's title and zoom."""
    if isinstance(figure, LineChart):
        x, y = zoomed(figure.x, scenario.xrange), zoomed(figure.y, scenario.yrange)
        figure = replace(figure, x=x, y=y)
    return replace(figure, title=scenario.title)


def zoomed(axis: Axis, span: tuple[float, float] | None) -> Axis:
    return replace(axis, range=span, ticks=()) if span and (span[0] > 0 or not axis.log) else axis
