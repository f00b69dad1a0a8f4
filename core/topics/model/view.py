"""A view, which declares one figure of a page, and an explained figure, which is its result.

A `View` holds functions of a scenario (the checked values of a page's parameters). Pages, exports
and lessons know a figure only through them. An `ExplainedFigure` is a finished figure with its
words and its table. `lookup.explain` makes one from a view, and pages that train a model or read an
upload make theirs directly.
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
# A caption's parameters are either fixed, or depend on the scenario.
_CaptionNames = Names | Callable[[Scenario], Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class View:
    """One figure of a page, as functions of a scenario.

    Its texts are shown as Markdown, so they must not hold a user's raw words.

    Attributes:
        name: The text on its tab.
        draw: Returns the description of the figure.
        takeaway: Returns the sentences under the figure that say what its numbers show, with any
            caveat that changes that conclusion.
        subject: Returns what the figure shows, as the opening of an exported caption.
        notes: Returns the further explanations that stand behind "Why?" and end an exported
            caption, as plain text. Its second argument is the drawn figure.
        rows: Returns the table below the figure.
        needs: Lists the slow computations behind it, so that their time can be estimated first.
        caption_names: The parameters whose values its caption states. By default, they are those
            that decide the bounds shown.
        table_names: The parameters that the table's caption states, where they differ.
        table_subject: Returns the opening of the table's caption, where `subject` does not fit.
        bounds: Returns the ids of the bounds in it, where its lines or rows do not carry them.
        asked: Returns a scenario whose chosen bounds the user expects to see, so that a note can
            name each one that is missing. By default, the expected bounds are those that the
            function `bounds` returns, or else the scenario's.
        leaves_out: Returns why a chosen bound with a value is missing, to follow "Left out,".
        guaranteed: Whether its caption says what its bounds promise.
        per_draw: Whether its bounds are evaluated on drawn training sets, and not at the expected
            training loss and KL values.
        of_problem: Whether it always uses the scenario's own problem (its tasks and learner). If
            it may substitute another, it gets no note on the errors of a simulated problem.
        question: The page's title while this figure is shown, if it differs from the topic's.
        introduction: The text under that title, if it differs from the topic's.
        heading: If it is set, the figure also appears below the page's main one, with this title.
        controls: Returns the controls that stay on screen in the page's presentation mode.
        sweeps: Whether it follows the chosen x axis, the HTML export's slider, and the pins
            (earlier settings whose curves stay as faint lines).
    """

    name: str
    draw: Callable[[Scenario], Figure]
    takeaway: Callable[[Scenario], str]
    subject: Callable[[Scenario], str]
    notes: Callable[[Scenario, Any], list[str]] = lambda scenario, figure: []
    rows: Callable[[Scenario], Rows] = lambda scenario: []
    needs: Callable[[Scenario], Iterable[Computation]] = lambda scenario: ()
    caption_names: _CaptionNames | None = None
    table_names: _CaptionNames | None = None
    table_subject: Callable[[Scenario], str] | None = None
    bounds: Callable[[Scenario], Iterable[str]] | None = None
    asked: Callable[[Scenario], Scenario] | None = None
    leaves_out: Callable[[Scenario, Bound], str] | None = None
    guaranteed: bool = True
    per_draw: bool = False
    of_problem: bool = True
    question: str = ""
    introduction: str = ""
    heading: str = ""
    controls: Callable[[Scenario], Names] = lambda scenario: scenario.sliders[:2]
    sweeps: bool = False


@dataclass(frozen=True)
class ExplainedFigure:
    """A finished figure with its words and its table, ready to show or to export.

    The last three fields serve the exports of a training run or an upload, which no scenario
    describes.

    Attributes:
        figure: The description of the figure.
        takeaway: The sentences under the figure that say what its numbers show.
        notes: Further explanations, which stand behind "Why?" and end an exported caption.
        rows: The table below the figure.
        is_markdown: Whether the texts are Markdown. Otherwise they are shown literally, and may
            hold a user's words.
        warnings: Those of the notes that stay in view, such as one on a bound with no value.
        setting: Whole sentences on what gave these numbers.
        scope: What the numbers cover. It is too long for the picture, so only the caption has it.
        table_subject: What the rows hold, where the figure's summary does not say it.
    """

    figure: Figure
    takeaway: str
    notes: Sequence[str] = ()
    rows: Rows = field(default_factory=list)
    is_markdown: bool = False
    warnings: Sequence[str] = ()
    setting: str = ""
    scope: str = ""
    table_subject: str = ""


# The keys are the names on the tabs. Each value is a function, so that only the chosen figure is
# computed.
ExplainedFigures = Mapping[str, Callable[[], ExplainedFigure]]


def with_title_and_zoom(figure: Figure, scenario: Scenario) -> Figure:
    """Return the figure with the scenario's title and, if it is a line chart, its zoom."""
    if isinstance(figure, LineChart):
        x, y = zoomed(figure.x, scenario.xrange), zoomed(figure.y, scenario.yrange)
        figure = replace(figure, x=x, y=y)
    return replace(figure, title=scenario.title)


def zoomed(axis: Axis, span: tuple[float, float] | None) -> Axis:
    """Return the axis zoomed to `span`, unless that is None or a log axis cannot show it."""
    return replace(axis, range=span, ticks=()) if span and (span[0] > 0 or not axis.log) else axis
