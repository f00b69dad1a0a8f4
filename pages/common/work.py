"""Slow work: brief work just runs, and long work waits for a click and can be stopped."""

import time
from collections.abc import Sequence

import streamlit as st

from core.scenario import Scenario
from core.workload import Workload

from .state import PageState

_ASK_ABOVE_SECONDS = 5.0
_SHOW_PROGRESS_AFTER_SECONDS = 0.7


def computed(
    state: PageState, scenarios: Sequence[Scenario], name: str, hint: str, frames: bool = False
) -> bool:
    """Whether the scenarios' numbers are ready. If not, the page has said why."""
    workload = Workload.of(scenarios, frames)
    slot = st.empty()
    if not workload.jobs:
        return True
    seconds = workload.seconds()
    stopped = state.key(f"stopped-{name}")
    box = (
        slot.container(border=True)
        if seconds > _ASK_ABOVE_SECONDS or st.session_state.get(stopped) == scenarios
        else None
    )
    if box:
        box.markdown(f"This needs roughly {max(round(seconds), 1)} s of computing. {hint}")
        if not box.button(
            "Compute", type="primary", key=state.key(f"compute-{name}"), on_click=state.touch
        ):
            return False

    def stop() -> None:
        state.touch()
        st.session_state[stopped] = scenarios

    # A click starts a new run, which ends this one at its next call to Streamlit.
    bar, started = None, time.monotonic()
    for share in workload.steps():
        if bar is None and (box or time.monotonic() - started > _SHOW_PROGRESS_AFTER_SECONDS):
            row = slot.container(horizontal=True, vertical_alignment="center")
            bar = row.progress(share)
            row.button("Stop", key=state.key(f"stop-{name}"), on_click=stop)
        if bar:
            bar.progress(share, "Computing the information terms")
    slot.empty()
    return True
