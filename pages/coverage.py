"""`/coverage`: whether the bounds hold on the training sets that really come up."""

import streamlit as st

from metabounds.core.scenario import posed_problem
from metabounds.core.topics.coverage import TOPIC

from .layouts import figures_page
from .sync.page_state import PageState
from .widgets import controls, counterexamples, details, problem_controls


def render() -> None:
    figures_page.render(TOPIC.id, _sidebar, _tools, _below, counterexamples.search_box)


def _sidebar(state: PageState) -> None:
    scenario = state.scenario
    controls.count(state, "draws", "Training sets to draw")
    st.button("Draw again", on_click=lambda: state.change(seed=state.scenario.seed + 1))
    problem_controls.setting_controls(state, without=["bounds"] * (scenario.figure == "histogram"))


def _tools(state: PageState) -> None:
    scenario = state.scenario
    if scenario.figure == "histogram":
        controls.menu(state, "quantity", compact=True)
        if scenario.quantity in ("bound", "margin"):
            controls.menu(state, "bound", compact=True)
    elif scenario.figure == "violations" and (failing := posed_problem(scenario).failing_preset):
        st.button(failing.label, help=failing.help, on_click=state.jump, kwargs={**failing.values})
    counterexamples.search_button(state)


def _below(state: PageState) -> None:
    st.caption(
        "On each training set, the learner is run, and gets its own true loss, training loss and "
        "KL values. A bound fails where it is below that true loss. An information bound's value "
        "is the set's own training loss plus the bound on the average gap."
    )
    details.notation(state)
