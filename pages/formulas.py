"""`/formulas`: the PAC-Bayes bounds on free numbers."""

import streamlit as st

from .common import controls, sections
from .common.state import PageState


def render() -> None:
    state = PageState.open("formulas")
    with st.sidebar:
        controls.typing_switch(state)
        for name in ("train_loss", "kl_env", "kl_task", "n", "m", "delta", "c1", "c2"):
            controls.slider(state, name)
        controls.slider(state, "chi_tasks")
        controls.slider(state, "chi_samples")
        controls.view_controls(state)
    sections.body(state)
