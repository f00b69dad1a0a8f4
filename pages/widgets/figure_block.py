"""Drawing a figure with its takeaway and notes, which together make an `ExplainedFigure`.

The takeaway is the sentences that say what the numbers show, and the notes explain more behind a
"Why?". `figure_block` draws the figure that the page's scenario (the checked values of its
parameters) chooses, and `lower_figure` a further one. `show_explained` draws any explained figure,
such as that of an upload. Code inside `following` runs again after a slider's move without the rest
of the page, so it reads `state.scenario` anew. `shown_of` returns a scenario's cached explained
figure and its payload, which is the figure's JSON for the browser.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from metabounds.core.figures.description import BarChart
from metabounds.core.live.payloads import shown_of
from metabounds.core.scenario import Scenario, is_simulated
from metabounds.core.topics.lookup import view_of, workload
from metabounds.core.topics.model.view import ExplainedFigure

from ..markdown import literal, with_literal_labels
from ..sync.following import following
from ..sync.page_state import PageState
from .add_to_lesson import add_button, addition_outcome
from .chart import chart
from .controls import bound_chooser, folded
from .export import export_button
from .slow_work import computed

_FEWER_RUNS = "Fewer runs, points or cells, or a smaller n or m, would be quicker."
_FEWER_POINTS = "Fewer points or cells, a smaller n or m, or leaving out CMI would be quicker."


def figure_block(
    state: PageState, height: str, with_takeaway: bool = True, notes: bool = True, **layout: Any
) -> ExplainedFigure | None:
    """Draw the scenario's figure and return it, or return None if it is not computed yet.

    Slow figures first show a Compute button. `height` is a CSS length for the chart.
    If `notes` is False, as on a slide, the notes are left out.
    `layout` holds further options for the chart in the browser.
    """
    scenario = state.scenario
    if not computed(state, workload(scenario), name="curves", hint=_how_to_speed_up(scenario)):
        # A figure that "sweeps" has curves along an x axis that the user chooses. Its bounds are
        # usually chosen in its legend, which is not drawn yet.
        if view_of(scenario).sweeps:
            bound_chooser(state)
        return None

    def explained() -> ExplainedFigure:
        whole = shown_of(state.scenario).explained
        return whole if notes else replace(whole, notes=())

    def draw() -> None:
        shown = explained()
        # The option `live` makes the chart follow a slider while that is being dragged.
        live = {"sweeps": view_of(scenario).sweeps}
        options: dict[str, Any] = {"payload": shown_of(state.scenario).payload, "live": live}
        options |= layout
        show_explained(state, shown, scenario.figure, height, with_takeaway, **options)

    following(draw)
    return explained()


def _how_to_speed_up(scenario: Scenario) -> str:
    """Return the advice to show beside the Compute button, or "" if the page has none."""
    if is_simulated(scenario):
        return _FEWER_RUNS
    return _FEWER_POINTS if "bounds" in scenario.parameters else ""


def show_explained(
    state: PageState,
    explained: ExplainedFigure,
    name: str,
    height: str,
    with_takeaway: bool = True,
    warnings: Sequence[str] = (),
    **layout: Any,
) -> None:
    """Draw an explained figure's chart, its takeaway, and a "Why?" that opens on its notes.

    `name` tells a page's figures apart in their keys. `height` is the chart's, as a CSS length, and
    `layout` holds further arguments of `chart`. The `warnings` stay in view, and so do the notes
    that name a chosen bound which has no value.
    """
    escape = with_literal_labels if explained.is_markdown else literal
    in_view = [*warnings, *(note for note in explained.notes if note in explained.warnings)]
    behind_why = [note for note in explained.notes if note not in in_view]
    with st.container(key=f"figure-{name}", gap="xsmall"):
        chart(state, explained.figure, name, height, **layout)
        if with_takeaway:
            st.container(key=f"answer-{name}").markdown(escape(explained.takeaway))
        if behind_why:
            why = st.expander("Why?", key=f"why-{name}", type="compact")
            why.markdown("\n\n".join(map(escape, behind_why)))
        if in_view:
            st.container(key=f"notes-{name}").info("  \n".join(map(escape, in_view)))


def lower_figure(state: PageState, id: str, heading: str) -> None:
    """Draw another of the page's figures, by its `id`, in a folded section with this heading.

    It gets its own buttons to export it and to add it to a lesson. Notes that the main figure
    already shows are not repeated.
    """

    def scenario() -> Scenario:
        """Return this figure's scenario, without the main figure's title and slider."""
        return state.scenario.with_defaults("title", "drag").replace(figure=id)

    def draw() -> None:
        shown = shown_of(scenario())
        figure, main_notes = shown.explained.figure, shown_of(state.scenario).explained.notes
        new_notes = [note for note in shown.explained.notes if note not in main_notes]
        explained = replace(shown.explained, notes=new_notes)
        height = 150 + 32 * len(figure.rows) if isinstance(figure, BarChart) else 460
        show_explained(state, explained, id, f"{height}px", payload=shown.payload)

    with folded(state, heading, id) as section:
        if not section.open:
            return
        add_key = state.key(f"add-{id}")
        with st.container(
            horizontal=True, vertical_alignment="center", horizontal_alignment="right"
        ):
            export_button(state, scenario(), id)
            add_button(state, scenario, add_key)
        addition_outcome(state, add_key)
        if computed(state, workload(scenario()), name=id, hint=_how_to_speed_up(scenario())):
            following(draw)
