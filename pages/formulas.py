"""`/formulas`: the PAC-Bayes bounds on free numbers."""

import streamlit as st

from metabounds.core.bounds.parameters import CHI_VALUES, KL_VALUES, SIZES_AND_CONSTANTS
from metabounds.core.files.links import to_query
from metabounds.core.scenario.own_bound import TYPED
from metabounds.core.topics import certify
from metabounds.core.topics.formulas import TOPIC
from metabounds.core.topics.formulas.chapters import chapter_of

from .layouts import chapter_page, curves_page
from .layouts.figures_page import Section
from .state.page_state import MENU, PageState
from .widgets import controls


def render() -> None:
    state = PageState.open(TOPIC.id)
    if (chapter := chapter_of(state.scenario.figure)) and not state.scenario.present:
        chapter_page.render(state, chapter)
    else:
        curves_page.render(state, _sidebar, _opening, ending=_own_tasks)


def _sidebar(state: PageState) -> None:
    chapter_page.switch(state)
    controls.sliders(state, ("train_loss", *KL_VALUES, *SIZES_AND_CONSTANTS, *CHI_VALUES))


def _opening(state: PageState, tools: Section) -> None:
    """Draw the row above the figure."""
    with st.container(horizontal=True, vertical_alignment="center"):
        tools(state)
        _link_to_certify(state, "Or certify your own table of tasks")


def _own_tasks(state: PageState) -> None:
    """Draw the section that links to `/formulas#own-tasks` lead to."""
    st.header("What do the bounds certify for my own tasks?", anchor="own-tasks")
    _link_to_certify(state, "Upload your table on the Certify page")


def _link_to_certify(state: PageState, label: str) -> None:
    """Draw a link to `/certify` that takes along the values which bear on a certificate."""
    carried = (*certify.TOPIC.sliders, *CHI_VALUES, *(parameter.name for parameter in TYPED))
    query = {name: text for name, text in to_query(state.scenario).items() if name in carried}
    if pages := st.session_state.get(MENU):
        st.page_link(pages[certify.TOPIC.id], label=f":primary[{label} →]", query_params=query)
