"""`/gibbs`: the hyper-posterior that minimises Catoni's bound."""

import streamlit as st

from core.assets import asset_text

from .common import controls, figures_page, task_choice
from .common.binding import bind_menu
from .common.state import PageState

_X_AXES = {"minimum": "perturbation", "bound": "gibbs_axis"}


def render() -> None:
    figures_page.render("gibbs", _sidebar, _tools, _formulas)


def _sidebar(state: PageState) -> None:
    scenario = state.scenario
    names = ["m", "c1", "width"] if scenario.counts else ["n", "m", "c1", "width"]
    names += ["particles", "learning_rate"] if scenario.figure == "svgd" else ["shift", "sharpness"]
    if scenario.figure not in ("svgd", "posteriors"):
        names.append("delta")
    for name in names:
        controls.slider(state, name)
    if not scenario.counts:
        st.button(
            "Draw another training set", on_click=lambda: state.change(seed=scenario.seed + 1)
        )
    controls.text_box(state, "counts")
    controls.typing_switch(state)
    task_choice.render(state)


def _tools(state: PageState) -> None:
    if name := _X_AXES.get(state.scenario.figure):
        options = state.scenario.options(name)
        st.selectbox(
            "x axis",
            format_func=lambda id: f"x axis: {options[id]}",
            label_visibility="collapsed",
            width=180,
            **bind_menu(
                state,
                name,
                state.scenario[name],
                lambda id: state.change(**{name: id}, xrange=None, yrange=None),
                options,
            ),
        )


def _formulas(state: PageState) -> None:
    with controls.folded(state, "The formulas and their symbols", "notation") as section:
        if section.open:
            st.markdown(asset_text("notation/gibbs.md"))
