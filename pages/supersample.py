"""`/supersample`: the CMI paper's construction, and what it measures."""

import numpy as np
import streamlit as st

from metabounds.core.topics.supersample import TOPIC
from metabounds.core.topics.supersample.setting import (
    FIG_1,
    flipped,
    indexed,
    picks_of,
    redrawn,
    selected_in,
)

from .layouts import figures_page
from .sync.page_state import PageState
from .widgets import controls, details, problem_controls

_WITH_SELECTIONS = ("selections", "observer")


def render() -> None:
    figures_page.render(TOPIC.id, _sidebar, below=_notation)
    state = PageState.stored(TOPIC.id)
    if state.scenario.present:
        with st.container(horizontal=True, gap="medium"):
            _draw_controls(state)


def _sidebar(state: PageState) -> None:
    controls.slider(state, "n")
    controls.slider(state, "m")
    if state.scenario.figure != "observer":
        controls.slider(state, "alpha")
    _draw_controls(state)
    problem_controls.preset_menu(state)
    problem_controls.task_controls(state, with_picture=False)


def _draw_controls(state: PageState) -> None:
    figure = state.scenario.figure
    with st.container(horizontal=True, gap="xsmall", width="content"):
        if figure in _WITH_SELECTIONS:
            st.button(
                "Draw R and S",
                on_click=lambda: state.change(**redrawn(state.scenario, np.random.default_rng())),
            )
        if figure != "inequalities":
            st.button("Draw samples", on_click=lambda: state.change(seed=state.scenario.seed + 1))
        if figure in _WITH_SELECTIONS:
            st.button(
                "The paper's Fig. 1",
                on_click=lambda: state.change(**dict.fromkeys(FIG_1)),
            )
    if figure in _WITH_SELECTIONS:
        if not state.scenario.present:
            st.caption("Click a selection to flip it. The paper gives selections, but no samples.")
        _flips(state)


def _flips(state: PageState) -> None:
    def flip(slot: int, place: int) -> None:
        state.change(**flipped(state.scenario, slot, place))

    for slot, picks in enumerate(picks_of(selected_in(state.scenario)).tolist()):
        with st.container(horizontal=True, gap="xxsmall", width="content"):
            for place, pick in enumerate(picks):
                name = indexed("S", slot, place - 1) if place else indexed("R", slot)
                key = state.key(f"flip-{slot}-{place}")
                st.button(f"{name} = {pick}", key=key, on_click=flip, args=(slot, place))


def _notation(state: PageState) -> None:
    details.explanation(state, "The construction and its symbols")
