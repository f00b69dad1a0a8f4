"""The layout of a page that shows one of its figures at a time, with that figure's table.

The layout that pages of curves share: a figure on top, then the current point in detail.
"""

from collections.abc import Callable

import streamlit as st

from metabounds.core.topics.lookup import question_of, topic_of, view_of
from metabounds.core.topics.model.view import ExplainedFigure

from ..sync.page_state import PageState
from ..widgets import controls, details, typed_bound, view_controls
from ..widgets.export import export_button
from ..widgets.figure_block import figure_block, lower_figure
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
    explained = figure_block(state, height, True, True, **layout)
    typed_bound.section(state)
    if explained:
        details.table_of(explained)
        if below:
            below(state)


def page_buttons(state: PageState, source: ExplainedFigure | None = None, caveat: str = "") -> None:
    """Present, Share and Export. `source` is exported in place of the scenario's own figure."""
    presentation.present_button(state)
    share_button(state, caveat)
    export_button(state, source or state.scenario, "top")


def heading(state: PageState, source: ExplainedFigure | None = None, caveat: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        st.title(question_of(state.scenario))
        page_buttons(state, source, caveat)
    state.show_messages()


def render_curves(
    state: PageState,
    sidebar: Section,
    opening: Callable[[PageState, Section], None],
    ending: Section | None = None,
) -> None:
    """Draw the page. `opening` fills the rows above the figure, and must draw the given tools."""
    scenario = state.scenario
    if scenario.present:
        presentation.render(state, {})
        return
    with st.sidebar:
        sidebar(state)
        view_controls.render(state)
    heading(state)
    opening(state, _tools)
    is_drawn = figure_block(state, "clamp(380px, 100vh - var(--mb-around-figure), 820px)")
    typed_bound.section(state)
    if not is_drawn:
        return

    details.ranking(state)
    for id, view in topic_of(scenario).figures.items():
        if id != scenario.figure and view.heading:
            lower_figure(state, id, view.heading)
    st.header("Where do the numbers come from?")
    details.formula(state)
    details.notation(state)
    if ending:
        ending(state)


def _tools(state: PageState) -> None:
    if view_of(state.scenario).sweeps:
        with st.container(
            horizontal=True, gap="xsmall", width="content", vertical_alignment="center", key="tools"
        ):
            controls.sweep_menu(state)
            controls.switch(state, "show", labelled=False)
            controls.pin_buttons(state)
