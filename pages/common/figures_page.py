"""The layout of a page that shows one of its figures at a time, with that figure's table."""

from collections.abc import Callable

import streamlit as st

from core.views import question_of, view_of

from . import controls, details, presentation, view_settings
from .export import export_button
from .figure_block import figure_block
from .share import share_button
from .state import PageState

Section = Callable[[PageState], None]


def render(
    page: str,
    sidebar: Section,
    tools: Section | None = None,
    below: Section | None = None,
    **layout: object,
) -> None:
    """`tools` puts controls in a row above the figure, and `below` adds to the page's end."""
    state = PageState.open(page)
    scenario = state.scenario
    if scenario.present:
        presentation.render(state)
        return
    with st.sidebar:
        sidebar(state)
        view_settings.render(state, with_figure_menu=False)
    heading(state)
    view = view_of(scenario)
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="tools"):
        controls.tabs(state, "figure")
        if tools:
            tools(state)
        if view.sweeps:
            with st.container(horizontal=True, gap="xsmall", width="content"):
                controls.sweep_menu(state)
                controls.drag_menu(state)
                controls.pin_buttons(state)
    height = f"clamp(380px, 100vh - {295 if view.sweeps else 255}px, 820px)"
    if figure_block(state, height, True, True, **layout):
        details.table(view.rows(scenario))
        if below:
            below(state)


def heading(state: PageState) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        st.title(question_of(state.scenario))
        presentation.present_button(state)
        share_button(state)
        export_button(state, state.scenario, "top")
    state.show_messages()
