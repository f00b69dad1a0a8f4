"""The controls of the figure "The learner": its stage, its training set and its bound.

`core/topics/compare/learner.py` draws the figure. The front page calls `render` above it, and
presentation mode and lessons place `stages` and `draw_again` among their other controls.
"""

import streamlit as st

from metabounds.core.topics.compare.learner import BOUND, STAGE

from ..sync.page_state import PageState
from ..widgets import controls


def render(state: PageState) -> None:
    """Draw all three controls in one row, which wraps on a phone."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="learner"):
        stages(state)
        draw_again(state)
        options = state.scenario.options(BOUND.name)
        labels = {id: f"Bound: {label}" for id, label in options.items()}
        current, apply = state.scenario.bound, controls.setter(state, BOUND.name)
        controls.choose(
            st.selectbox, state, BOUND.name, BOUND.label, labels, current, apply, False, width=190
        )


def stages(state: PageState) -> None:
    """Draw a button for each stage, which shows the figure up to that stage."""
    controls.switch(state, STAGE.name, labelled=False)


def draw_again(state: PageState) -> None:
    """Draw the button that moves on to the next seed, and so to another training set."""
    st.button(
        "Draw another training set", on_click=lambda: state.change(seed=state.scenario.seed + 1)
    )
