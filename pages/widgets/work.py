"""Slow work: brief work just runs, and long work waits for a click and can be stopped."""

import time
from typing import Any

import streamlit as st

from metabounds.core.support.errors import InputError
from metabounds.core.support.workload import Workload

from ..markdown import literal
from ..sync.page_state import PageState

_ASK_ABOVE_SECONDS = 5.0
_SHOW_PROGRESS_AFTER_SECONDS = 0.7
_SECONDS_BETWEEN_UPDATES = 0.1


def computed(state: PageState, workload: Workload, name: str, hint: str) -> bool:
    """Whether the work is done. If not, the page has said why."""
    slot = st.empty()
    try:
        return not workload.computations or _run(state, workload, name, hint, slot)
    except InputError as error:  # a user's own function has failed
        slot.error(literal(str(error)))
        return False


def _run(state: PageState, workload: Workload, name: str, hint: str, slot: Any) -> bool:
    seconds = workload.seconds()
    stopped = state.key(f"stopped-{name}")
    box = (
        slot.container(border=True)
        if seconds > _ASK_ABOVE_SECONDS or st.session_state.get(stopped) == state.scenario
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
        st.session_state[stopped] = state.scenario

    # A click starts a new run, which ends this one at its next call to Streamlit.
    bar, started, shown = None, time.monotonic(), 0.0
    for share in workload.run():
        if bar is None and (box or time.monotonic() - started > _SHOW_PROGRESS_AFTER_SECONDS):
            row = slot.container(horizontal=True, vertical_alignment="center")
            bar = row.progress(share)
            row.button("Stop", key=state.key(f"stop-{name}"), on_click=stop)
        if bar and time.monotonic() - shown > _SECONDS_BETWEEN_UPDATES:
            shown = time.monotonic()
            bar.progress(share, f"Computing: {share:.0%}")
    slot.empty()
    return True
