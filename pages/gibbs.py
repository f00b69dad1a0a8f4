"""`/gibbs`: the hyper-posterior that minimises Catoni's bound."""

import streamlit as st

from metabounds.core.topics.gibbs import TOPIC

from .layouts import figures_page
from .sync.page_state import PageState
from .widgets import controls, details, problem_controls

_X_AXES = {"minimum": "perturbation", "bound": "gibbs_axis"}


def render() -> None:
    figures_page.render(TOPIC.id, _sidebar, _tools, _formulas)


def _sidebar(state: PageState) -> None:
    scenario = state.scenario
    names = ["m", "c1", "width"] if scenario.counts else ["n", "m", "c1", "width"]
    names += ["particles", "learning_rate"] if scenario.figure == "svgd" else ["shift", "sharpness"]
    if scenario.figure not in ("svgd", "posteriors"):
        names.append("delta")
    controls.sliders(state, names)
    if not scenario.counts:
        st.button(
            "Draw another training set", on_click=lambda: state.change(seed=scenario.seed + 1)
        )
    controls.text_box(state, "counts")
    problem_controls.preset_menu(state)
    problem_controls.task_controls(state, with_picture=False)


def _tools(state: PageState) -> None:
    if name := _X_AXES.get(state.scenario.figure):
        options = {id: f"x axis: {label}" for id, label in state.scenario.options(name).items()}
        controls.choose(
            st.selectbox, state, name, "x axis", options, state.scenario[name],
            controls.setter(state, name), False, width=180,
        )  # fmt: skip


def _formulas(state: PageState) -> None:
    details.explanation(state, "The formulas and their symbols")
