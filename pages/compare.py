"""`/`: the bounds against the true loss."""

import streamlit as st

from .common import controls, environment, sections
from .common.state import PageState


def render() -> None:
    state = PageState.open("compare")
    with st.sidebar:
        environment.preset_menu(state)
        for name in ("n", "m", "delta", "c1", "c2", "alpha"):
            controls.slider(state, name)
        environment.kl_controls(state)
        if "chromatic" in state.scenario.bounds:
            controls.slider(state, "chi_tasks")
            controls.slider(state, "chi_samples")
        controls.typing_switch(state)
        environment.task_controls(state)
        controls.view_controls(state)
    sections.body(state)
