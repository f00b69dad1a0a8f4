"""`/tightness`: where the slack goes."""

import streamlit as st

from .common import controls, details, environment, figures_page
from .common.state import PageState


def render() -> None:
    figures_page.render("tightness", _sidebar, _tools, _formulas)


def _sidebar(state: PageState) -> None:
    fixed = state.scenario.figure == "fast_rate"
    environment.setting_controls(state, without=["bounds"] * fixed)


def _tools(state: PageState) -> None:
    if state.scenario.figure == "rates":
        controls.switch(state, "vary", labelled=False)


def _formulas(state: PageState) -> None:
    if state.scenario.figure == "ladder":
        st.header("Where do the numbers come from?")
        details.formula(state)
    details.notation(state)
