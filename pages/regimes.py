"""`/regimes`: which bound wins where, and how much data it needs."""

import streamlit as st

from metabounds.core.scenario import posed_problem
from metabounds.core.topics.regimes import TOPIC

from .layouts import figures_page
from .sync.page_state import PageState, open_on_compare
from .widgets import controls, details, problem_controls


def render() -> None:
    figures_page.render(TOPIC.id, _sidebar, _tools, _below, opensCells=True)


def _sidebar(state: PageState) -> None:
    scenario = state.scenario
    if scenario.figure in TOPIC.maps:
        for column, name in zip(st.columns(2), ("map_x", "map_y"), strict=True):
            with column:
                _axis_menu(state, name)
        with controls.folded(state, "The map's cells and ranges", "map") as section:
            if section.open:
                controls.slider(state, "cells")
                controls.text_box(state, "xrange")
                controls.text_box(state, "yrange")
    elif scenario.figure == "budget":
        controls.slider(state, "budget")
    else:
        if scenario.figure == "planner":
            controls.switch(state, "vary", labelled=False)
            controls.slider(state, "target")
        if scenario.guarantee != "probability" or posed_problem(scenario).slow_kl(scenario):
            controls.toggle(state, "thorough")
    unused = {"budget": ("n", "m"), "ratio": ("bounds",)}
    problem_controls.setting_controls(state, without=unused.get(scenario.figure, ()))


def _axis_menu(state: PageState, name: str) -> None:
    scenario = state.scenario
    other = "map_y" if name == "map_x" else "map_x"

    def choose(new: str) -> None:  # choosing the other axis's parameter swaps the two
        swapped = {other: scenario[name]} if new == scenario[other] else {}
        state.change(**{name: new}, **swapped)

    symbols = {id: scenario.number(id).symbol for id in scenario.options(name)}
    label = scenario.parameters[name].label
    controls.choose(st.selectbox, state, name, label, symbols, scenario[name], choose)


def _tools(state: PageState) -> None:
    if state.scenario.figure == "ratio":
        controls.menu(state, "bound", compact=True)
    else:
        controls.menu(state, "guarantee", compact=True)


def _below(state: PageState) -> None:
    if state.scenario.figure in TOPIC.maps:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Open the dot on Compare", on_click=open_on_compare, args=(state,))
            st.caption("A click on any cell opens that point there.", width="content")
    details.notation(state)
