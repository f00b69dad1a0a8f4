"""A figure with the sentences that read it."""

from dataclasses import replace

import streamlit as st

from core.figures.description import BarChart, LineChart
from core.scenario import Scenario
from core.views import captions, figure
from core.views.catoni_plane import plane_caption

from . import controls
from .chart import chart
from .export import export_button
from .state import PageState
from .work import computed

_LIGHTER = "Fewer points, a smaller n or m, or leaving out CMI would be quicker."
_FRAMES = "Each position of the live slider is a new sweep. The results are kept for everyone."


def figure_block(
    state: PageState, height: str, answer: bool = True, notes: bool = True, **layout: object
) -> bool:
    """The scenario's own figure. False while it waits for Compute."""
    scenario = state.scenario
    if not computed(state, [scenario], "curves", _LIGHTER):
        controls.checklist(state, "bounds")  # the legend, which is the usual way, is not drawn
        return False
    drawn = figure(scenario)
    remarks = captions.notes(scenario, drawn) if notes and isinstance(drawn, LineChart) else []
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
        _captions(scenario, captions.notes(scenario, drawn) if isinstance(drawn, LineChart) else [])


def _with_ready_slider(state: PageState, drawn: LineChart) -> LineChart:
    wanted = [state.scenario] if drawn.slider else []
    return (
        drawn
        if computed(state, wanted, "frames", _FRAMES, frames=True)
        else replace(drawn, slider=None)
    )


def _captions(scenario: Scenario, notes: list[str]) -> None:
    readers = {"curves": captions.answer, "plane": plane_caption, "parts": captions.largest_parts}
    if scenario.figure in readers:
        st.container(key=f"answer-{scenario.figure}").markdown(readers[scenario.figure](scenario))
    if notes:
        st.container(key="notes").info("  \n".join(notes))
