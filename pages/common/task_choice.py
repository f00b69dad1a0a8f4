"""The environment's controls, for a page that keeps its own n, m and α."""

import streamlit as st

from core.presets import PRESETS

from . import task_editor
from .binding import bind_menu
from .state import PageState

_ONLY_TASKS = {
    preset.label: preset for preset in PRESETS.values() if set(preset.values) == {"probs", "means"}
}
_OWN = "Your own tasks"


def render(state: PageState) -> None:
    fitting = (label for label, preset in _ONLY_TASKS.items() if preset.matches(state.scenario))
    current = next(fitting, _OWN)

    def choose(label: str) -> None:
        state.change(**(_ONLY_TASKS[label].values if label in _ONLY_TASKS else {}))

    options = list(dict.fromkeys([*_ONLY_TASKS, current]))
    st.selectbox("Environment", **bind_menu(state, "preset", current, choose, options))
    if st.toggle("Change the tasks", key=state.key("fold-tasks"), on_change=state.touch):
        task_editor.render(state)
