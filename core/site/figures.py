"""A scenario's figure, as the chart's script takes it."""

from dataclasses import replace

from ..figures.description import LineChart
from ..figures.screen.browser import chart_payload
from ..figures.screen.spec import Spec
from ..scenario import Scenario
from ..topics.common.lookup import drawn_of


def figure_payload(scenario: Scenario) -> Spec:
    """Return the figure as the chart's script takes it, with a note on bounds that do not apply.

    Its legend lists only the curves that it holds, and the page brings its own sliders.
    """
    drawn = drawn_of(scenario)
    note = " ".join([drawn.figure.note, *drawn.not_applying()]).strip()
    figure = replace(drawn.figure, note=note)
    if isinstance(figure, LineChart):
        held = tuple(entry for entry in figure.legend if entry.shown)
        figure = replace(figure, slider=None, legend=held)
    return chart_payload(figure)
