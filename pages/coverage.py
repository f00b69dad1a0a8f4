"""`/coverage`: whether the bounds hold on the training sets that really come up."""

import streamlit as st

from core.presets import FAILING_ON_SOME_DRAWS

from .common import controls, details, environment, figures_page
from .common.binding import bind_choice
from .common.state import PageState


def render() -> None:
    figures_page.render("coverage", _sidebar, _tools, _below)


def _sidebar(state: PageState) -> None:
    scenario = state.scenario
    st.segmented_control(
        "Training sets to draw",
        sorted({*map(int, scenario.number("draws").stops), scenario.draws}),
        format_func="{:,}".format,
        required=True,
        **bind_choice(state, "draws", scenario.draws, lambda draws: state.change(draws=draws)),
    )
    st.button("Draw again", on_click=lambda: state.change(seed=state.scenario.seed + 1))
    environment.setting_controls(state, without=["bounds"] * (scenario.figure == "histogram"))


def _tools(state: PageState) -> None:
    scenario = state.scenario
    if scenario.figure == "histogram":
        controls.menu(state, "quantity", compact=True)
        if scenario.quantity in ("bound", "margin"):
            controls.menu(state, "bound", compact=True)
    elif scenario.figure == "violations":
        st.button(
            "Make MI and ITMI fail",
            help="One training task, from an environment with a rare task of the opposite kind.",
            on_click=lambda: state.change(**FAILING_ON_SOME_DRAWS),
        )


def _below(state: PageState) -> None:
    st.caption(
        "On each training set, the learner is run, and gets its own true loss, training loss and "
        "KL values. A bound fails where it is below that true loss. An information bound's value "
        "is the set's own training loss plus the bound on the average gap."
    )
    details.notation(state)
