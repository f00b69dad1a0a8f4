"""A figure with the sentences that read it."""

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
from .add_to_lesson import add_to_lesson
from .chart import chart
from .controls import bound_chooser
from .export import export_button
from .work import computed

_CHARACTERS_IN_A_LINE = 135
_FEWER_RUNS = "Fewer runs, points or cells, or a smaller n or m, would be quicker."
_LIGHTER = "Fewer points or cells, a smaller n or m, or leaving out CMI would be quicker."


def figure_block(
    state: PageState, height: str, answer: bool = True, notes: bool = True, **layout: Any
) -> ExplainedFigure | None:
    """Draw the scenario's figure and return it, or return None while it waits for Compute."""
    scenario = state.scenario
    hint = _LIGHTER if "bounds" in scenario.parameters else ""
    hint = _FEWER_RUNS if is_simulated(scenario) else hint
    if not computed(state, workload(scenario), "curves", hint):
        if view_of(scenario).sweeps:  # the legend, which is the usual way, is not drawn
            bound_chooser(state)
        return None

    def explained() -> ExplainedFigure:
        whole = shown_of(state.scenario).explained
        return whole if notes else replace(whole, notes=())

    def draw() -> None:
        shown, live = explained(), {"sweeps": view_of(scenario).sweeps}
        options = layout | {"payload": shown_of(state.scenario).payload, "live": live}
        room = less_notes(height, shown.notes, 370)
        show_explained(state, shown, scenario.figure, room, answer, **options)

    following(draw)
    if notes:  # which a slide has no room for either
        add_to_lesson(state, lambda: state.scenario, "top")
    return explained()


def show_explained(
    state: PageState,
    explained: ExplainedFigure,
    name: str,
    height: str,
    answer: bool = True,
    **layout: Any,
) -> None:
    """The figure, with the line that reads it if `answer` is set, and then its notes."""
    shown = with_literal_labels if explained.is_markdown else literal
    with st.container(key=f"figure-{name}", gap="xsmall"):
        chart(state, explained.figure, name, height, **layout)
        if answer:
            st.container(key=f"answer-{name}").markdown(shown(explained.takeaway))
        if explained.notes:
            st.container(key=f"notes-{name}").info("  \n".join(map(shown, explained.notes)))


def less_notes(height: str, notes: Sequence[str], least: int) -> str:
    """A CSS height less the notes' pixels, since one below the screen's edge goes unread."""
    taken = 24 + sum(24 + 22 * (len(text) // _CHARACTERS_IN_A_LINE) for text in notes)
    return f"max({least}px, {height} - {taken}px)" if notes else height


def lower_figure(state: PageState, id: str, heading: str) -> None:
    def scenario() -> Scenario:
        return state.scenario.replace(figure=id, title=None, drag=None)

    def draw() -> None:
        shown = shown_of(scenario())
        figure, above = shown.explained.figure, shown_of(state.scenario).explained.notes
        explained = replace(
            shown.explained, notes=[x for x in shown.explained.notes if x not in above]
        )
        height = 150 + 32 * len(figure.rows) if isinstance(figure, BarChart) else 460
        show_explained(state, explained, id, f"{height}px", payload=shown.payload)

    with st.container(
        horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"
    ):
        st.header(heading, width="content")
        export_button(state, scenario(), id)
    following(draw)
    add_to_lesson(state, scenario, id)
