"""A plugin's bound can fail at any setting. The page then goes on without it, and says why."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from metabounds.core.bounds.user.function import BoundError

from .markdown import literal
from .page_state import PageState
from .visit import this_visit


@contextmanager
def without_failing_bound() -> Iterator[None]:
    try:
        yield
    except BoundError as error:
        state = PageState.stored(this_visit().page)
        before, earlier = state.scenario, state.refusals
        changes: dict[str, object] = {"bounds": [id for id in before.bounds if id != error.id]}
        changes |= {"bound": None} if before.get("bound") == error.id else {}
        if before.replace(**changes) == before:  # a lesson's text can name it too
            st.error(literal(str(error)))
            return
        state.change(**changes)
        state.refusals = [*earlier, f"{error} It is now switched off."]
        st.rerun()
