"""The layout that pages of curves share: a figure on top, then the current point in detail."""

import time
from collections.abc import Sequence

import streamlit as st

from core.views import workload

from . import controls, details, presentation, view_settings
from .export import export_button
from .figure_block import figure_block, lower_figure
from .figures_page import Section
from .share import share_button
from .state import PageState

_TOP_HEIGHT = "clamp(400px, 100vh - 240px, 820px)"
_HEAD_START_SECONDS = 0.05
_HEADINGS = {
    "curves": "How do the bounds move?",
    "parts": "What is each bound made of?",
    "plane": "Which C₁ and C₂ would have been best?",
}


def render(page: str, sidebar: Section, own_sections: Sequence[Section] = ()) -> None:
    show(PageState.open(page), sidebar, own_sections)


def show(state: PageState, sidebar: Section, own_sections: Sequence[Section] = ()) -> None:
    scenario = state.scenario
    if scenario.present:
        presentation.render(state)
        return
    # The browser draws all that it has received before it paints. So after a move, a figure that
    # is ready goes ahead alone.
    figure_first = state.after_a_control and not workload([scenario]).jobs
    if not figure_first:
        _sidebar(state, sidebar)
    st.title(scenario.settings.question)
    state.show_messages()
    _toolbar(state)
    drawn = figure_block(state, _TOP_HEIGHT)
    if figure_first:
        time.sleep(_HEAD_START_SECONDS)
        _sidebar(state, sidebar)
    if not drawn:
        return
    details.ranking(state)
    for id in scenario.options("figure"):
        if id != scenario.figure and id in _HEADINGS:
            lower_figure(state, id, _HEADINGS[id])
    for section in own_sections:
        section(state)
    st.header("Where do the numbers come from?")
    details.formula(state)
    details.notation(state)


def _sidebar(state: PageState, own_controls: Section) -> None:
    with st.sidebar:
        own_controls(state)
        view_settings.render(state)


def _toolbar(state: PageState) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        if state.scenario.figure == "curves":
            controls.sweep_menu(state)
            controls.switch(state, "show", labelled=False)
            controls.drag_menu(state)
            controls.pin_buttons(state)
        st.space("stretch")
        presentation.present_button(state)
        share_button(state)
        export_button(state, state.scenario, "top")
