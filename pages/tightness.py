"""`/tightness`: where the slack goes."""

import streamlit as st

from metabounds.core.topics.tightness import TOPIC
from metabounds.core.topics.tightness.hardest import HARDEST_ID, unused_controls

from .layouts import figures_page
from .sync.page_state import PageState
from .widgets import controls, details, problem_controls


def render() -> None:
    figures_page.render(TOPIC.id, _sidebar, _tools, _formulas)


def _sidebar(state: PageState) -> None:
    unused = {"fast_rate": ["bounds"], HARDEST_ID: unused_controls(state.scenario)}
    problem_controls.setting_controls(state, without=unused.get(state.scenario.figure, ()))


def _tools(state: PageState) -> None:
    if state.scenario.figure == "rates":
        controls.switch(state, "vary", labelled=False)


def _formulas(state: PageState) -> None:
    if state.scenario.figure == "ladder":
        st.header("Where do the numbers come from?")
        details.formula(state)
    details.notation(state)
