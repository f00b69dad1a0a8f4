"""All that pages and exports need to know about one figure."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ...analysis.ranking import TextRow
from ...bounds.bound import Bound
from ...figures.description import Figure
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
    reading: Callable[[Scenario], str]  # the line under it, read off the numbers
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
