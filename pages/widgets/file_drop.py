"""An uploader that hands its file over and is empty again, so it never shows one that is gone."""

from collections.abc import Callable

import streamlit as st

from ..streamlit_internals import discard_upload, is_deleted
from ..sync.page_state import PageState


def file_drop(state: PageState, id: str, label: str, take: Callable[[str, bytes], None]) -> None:
    """`take` gets the file's name and content. If a newer run cuts it short, it is called again."""
    counter = state.key(f"files-{id}")
    number = st.session_state.setdefault(counter, 0)
    key = state.key(f"{id}-{number}")  # only a new one is empty

    def hand_over() -> None:
        state.touch()
        file = st.session_state[key]
        # Until the browser has the new uploader, each of its events names the old file again.
        if file is None or st.session_state[counter] != number:
            return
        if is_deleted(file):
            state.refuse("The file did not arrive. Choose it again.")
        else:
            take(file.name, file.getvalue())
        st.session_state[counter] = number + 1
        discard_upload(file.file_id)

    if st.file_uploader(label, key=key, on_change=hand_over) is not None:
        hand_over()  # the run that had the callback was cut short
        st.rerun()
