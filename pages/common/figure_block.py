"""A figure with the sentences that read it."""

from dataclasses import replace

import streamlit as st

from core.figures.description import BarChart, LineChart
from core.scenario import Scenario
from core.views import figure, view_of, workload

from . import controls
from .chart import chart
from .export import export_button
from .state import PageState
from .work import computed

_LIGHTER = "Fewer points or cells, a smaller n or m, or leaving out CMI would be quicker."
_FRAMES = "Each position of the live slider is a new sweep. The results are kept for everyone."


def figure_block(
    state: PageState, height: str, answer: bool = True, notes: bool = True, **layout: object
) -> bool:
    """The scenario's own figure. False while it waits for Compute."""
    scenario = state.scenario
    if not computed(
        state, workload([scenario]), "curves", _LIGHTER if "bounds" in scenario.parameters else ""
    ):
        if view_of(scenario).sweeps:  # the legend, which is the usual way, is not drawn
            controls.checklist(state, "bounds")
        return False
    drawn = figure(scenario)
    remarks = view_of(scenario).notes(scenario, drawn) if notes else []
    if remarks:  # a note that falls below the screen's edge goes unread
        height = (
            f"max(370px, {height} - {sum(24 + 22 * (len(text) // 135) for text in remarks) + 24}px)"
        )
    with st.container(key=f"figure-{scenario.figure}", gap="xsmall"):
        if isinstance(drawn, LineChart):
            drawn = _with_ready_slider(state, drawn)
        chart(state, drawn, scenario.figure, height, **layout)
        if answer:
            _captions(scenario, remarks)
    return True


def lower_figure(state: PageState, id: str, heading: str) -> None:
    scenario = state.scenario.replace(figure=id, title=None, drag=None)
    drawn = figure(scenario)
    with st.container(
        horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"
    ):
        st.header(heading, width="content")
        export_button(state, scenario, id)
    with st.container(key=f"figure-{id}", gap="xsmall"):
        height = 150 + 32 * len(drawn.rows) if isinstance(drawn, BarChart) else 460
        chart(state, drawn, id, f"{height}px")
        _captions(scenario, view_of(scenario).notes(scenario, drawn))


def _with_ready_slider(state: PageState, drawn: LineChart) -> LineChart:
    wanted = [state.scenario] if drawn.slider else []
    return (
        drawn
        if computed(state, workload(wanted, frames=True), "frames", _FRAMES)
        else replace(drawn, slider=None)
    )


def _captions(scenario: Scenario, notes: list[str]) -> None:
    st.container(key=f"answer-{scenario.figure}").markdown(view_of(scenario).reading(scenario))
    if notes:
        st.container(key=f"notes-{scenario.figure}").info("  \n".join(notes))
