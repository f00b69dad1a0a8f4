"""The layout that pages of curves share: a figure on top, then the current point in detail."""

from collections.abc import Callable

import streamlit as st

from metabounds.core.topics.common.lookup import topic_of, view_of

from ..sync.page_state import PageState
from ..widgets import controls, details, own_bound, view_controls
from ..widgets.figure_block import figure_block, lower_figure
from . import presentation
from .figures_page import Section, heading


def render(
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
    own_bound.section(state)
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
