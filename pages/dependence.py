"""`/dependence`: what dependent tasks cost."""

import streamlit as st

from core.bounds.groups import FIXED_EDGES
from core.views.dependence.examples import EXAMPLES, example, matching_example

from .common import controls, environment, figures_page, own_graph
from .common.binding import bind_menu
from .common.figure_block import lower_figure
from .common.state import PageState


def render() -> None:
    figures_page.render("dependence", _sidebar, _tools, _below)


def _sidebar(state: PageState) -> None:
    scenario = state.scenario
    st.selectbox(
        "Example",
        format_func=lambda id: EXAMPLES[id][0],
        placeholder="Your own setting",
        **bind_menu(
            state,
            "example",
            matching_example(scenario),
            lambda id: state.load(example(id) if id else state.scenario),
            EXAMPLES,
        ),
    )
    if scenario.figure != "draws":
        controls.menu(state, "graph")
    st.caption("Or [upload your own graph](#own-graph), below.")
    if scenario.figure == "draws" or scenario.graph not in FIXED_EDGES:
        controls.slider(state, "block")
    for name in ("n", "m", "delta", "alpha"):
        controls.slider(state, name)
    controls.typing_switch(state)
    environment.preset_menu(state)
    environment.task_controls(state)


def _tools(state: PageState) -> None:
    if state.scenario.figure == "draws":
        st.button("Draw again", on_click=lambda: state.change(seed=state.scenario.seed + 1))
    elif state.scenario.figure != "cover":
        controls.sweep_menu(state)


def _below(state: PageState) -> None:
    st.caption(
        "The learner is that of the Compare page, with uniform priors. χ*(S) is the samples' "
        "fractional chromatic number. As printed it is not conditioned on the tasks, so it is m "
        "times the tasks' χ*."
    )
    if state.scenario.figure == "cover":
        lower_figure(state, "curves", "How does the bound move?")
    elif state.scenario.figure != "draws":
        lower_figure(state, "cover", "Where does χ* come from?")
    own_graph.section(state)
