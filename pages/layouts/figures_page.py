"""The layout of a page that shows one of its figures at a time, with that figure's table."""

from collections.abc import Callable

import streamlit as st

from metabounds.core.topics.common.exhibit import Exhibit
from metabounds.core.topics.common.lookup import question_of, view_of

from ..sync.page_state import PageState
from ..widgets import controls, details, own_bound, view_controls
from ..widgets.export import export_button
from ..widgets.figure_block import figure_block
from ..widgets.share import share_button
from . import presentation

Section = Callable[[PageState], None]


def render(
    page: str,
    sidebar: Section,
    tools: Section | None = None,
    below: Section | None = None,
    above: Section | None = None,
    uploads: presentation.Uploads = lambda state: {},
    **layout: object,
) -> None:
    """`tools` adds to the row of tabs, `above` follows that row, and `below` ends the page."""
    state = PageState.open(page)
    scenario = state.scenario
    if scenario.present:
        presentation.render(state, uploads(state))
        return
    with st.sidebar:
        sidebar(state)
        view_controls.render(state, with_figure_menu=False)
    heading(state)
    view = view_of(scenario)
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="tools"):
        controls.tabs(state, "figure")
        if tools:
            tools(state)
        if view.sweeps:
            with st.container(horizontal=True, gap="xsmall", width="content"):
                controls.sweep_menu(state)
                controls.pin_buttons(state)
    if above:
        above(state)
    height = f"clamp(380px, 100vh - {295 if view.sweeps else 255}px, 820px)"
    exhibit = figure_block(state, height, True, True, **layout)
    own_bound.section(state)
    if exhibit:
        details.table_of(exhibit)
        if below:
            below(state)


def page_buttons(state: PageState, source: Exhibit | None = None, caveat: str = "") -> None:
    """Present, Share and Export. `source` is exported in place of the scenario's own figure."""
    presentation.present_button(state)
    share_button(state, caveat)
    export_button(state, source or state.scenario, "top")


def heading(state: PageState, source: Exhibit | None = None, caveat: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        st.title(question_of(state.scenario))
        page_buttons(state, source, caveat)
    state.show_messages()
