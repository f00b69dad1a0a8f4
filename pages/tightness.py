"""The page `/tightness`, which shows where a bound's slack over the true loss comes from.

`core/topics/tightness/` has the figures, and `figures_page` the layout. This module adds the
controls, which depend on the figure that the scenario (the checked values of the page's parameters)
chooses. The page shares its learning problem and that problem's values with the front page.
"""

import streamlit as st

from metabounds.core.topics.tightness import TOPIC
from metabounds.core.topics.tightness.hardest import HARDEST_ID, unused_controls

from .layouts import figures_page
from .sync.page_state import PageState
from .widgets import controls, details, problem_controls


def render() -> None:
    """Draw the page."""
    figures_page.render(TOPIC.id, _sidebar, _tools, _formulas)


def _sidebar(state: PageState) -> None:
    """Draw the problem's controls, without those that do not move the chosen figure."""
    unused = {"fast_rate": ["bounds"], HARDEST_ID: unused_controls(state.scenario)}
    problem_controls.setting_controls(state, without=unused.get(state.scenario.figure, ()))


def _tools(state: PageState) -> None:
    """Draw, beside the tabs, the choice of what grows in the figure of the bounds' rates."""
    if state.scenario.figure == "rates":
        controls.switch(state, "vary", labelled=False)


def _formulas(state: PageState) -> None:
    """Draw the notation, and under the figure "ladder" also the bounds' worked formulas."""
    if state.scenario.figure == "ladder":
        st.header("Where do the numbers come from?")
        details.formula(state)
    details.notation(state)
