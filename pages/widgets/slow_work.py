"""Running the slow computations behind a figure, with a progress bar and a Stop button.

A `Workload` lists the cached calls that are still to be made, and estimates their time. Brief work
just runs. Long work waits for a click on Compute, so that a careless move of a slider cannot tie up
the server. The results stay in their caches, where the code that draws the figure then finds them.
"""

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
    """Run a workload if it is brief or the user agrees, and return whether it is all done.

    If it is not, this has drawn either a Compute button or an error. `name` tells a page's
    workloads apart in their keys, and `hint` is a sentence to follow the estimate of the time.
    """
    slot = st.empty()
    try:
        return not workload.computations or _run(state, workload, name, hint, slot)
    except InputError as error:  # A user's function has failed.
        slot.error(literal(str(error)))
        return False


def _run(state: PageState, workload: Workload, name: str, hint: str, slot: Any) -> bool:
    """Do the work and return True, or draw the Compute button and return False until it is clicked.

    The button and the progress bar take turns in `slot`, an `st.empty()`. Stop records the scenario
    (the page's values), so that even brief work does not start again unasked until those values
    change.
    """
    seconds = workload.seconds()
    stopped_key = state.key(f"stopped-{name}")
    must_ask = seconds > _ASK_ABOVE_SECONDS or st.session_state.get(stopped_key) == state.scenario
    if must_ask:
        question = slot.container(border=True)
        question.markdown(f"This needs roughly {max(round(seconds), 1)} s of computing. {hint}")
        if not question.button(
            "Compute", type="primary", key=state.key(f"compute-{name}"), on_click=state.touch
        ):
            return False

    def stop() -> None:
        state.touch()
        st.session_state[stopped_key] = state.scenario

    # A click starts a new run, which ends this one at its next call to Streamlit.
    bar, started, last_update = None, time.monotonic(), 0.0
    for share in workload.run():
        if bar is None and (must_ask or time.monotonic() - started > _SHOW_PROGRESS_AFTER_SECONDS):
            row = slot.container(horizontal=True, vertical_alignment="center")
            bar = row.progress(share)
            row.button("Stop", key=state.key(f"stop-{name}"), on_click=stop)
        if bar and time.monotonic() - last_update > _SECONDS_BETWEEN_UPDATES:
            last_update = time.monotonic()
            bar.progress(share, f"Computing: {share:.0%}")
    slot.empty()
    return True
