"""A download that is made after the click, so that it holds whatever was typed just before.

`st.download_button` would send the file of the last run, which has not seen a box that is still
being edited. It also drops the keyboard's focus.

An uploader that hands its file over and is empty again, so it never shows one that is gone.
"""

from base64 import b64encode
from collections.abc import Callable
from uuid import uuid4

import streamlit as st

from metabounds.core.support.assets import asset_text
from metabounds.core.support.errors import InputError

from ..markdown import literal
from ..streamlit_internals import discard_upload, is_deleted
from ..sync.page_state import PageState

_WANTED = "download wanted"


def download_button(
    label: str, file_name: str, place: str = "dialog", on_click: Callable[[], None] = lambda: None
) -> None:
    """A call of `send` must follow. `place` tells two buttons for the same file name apart."""

    def ask() -> None:
        on_click()
        st.session_state[_WANTED] = (place, file_name)

    st.button(label, key=f"download-{place}-{file_name}", on_click=ask)


def call_off() -> None:
    """Drops a download that was asked for and has not been sent."""
    st.session_state.pop(_WANTED, None)


def send(file_name: str, content: Callable[[], bytes], place: str = "dialog") -> None:
    """If its button was clicked, sends the file to the browser, or says why there is none."""
    if st.session_state.get(_WANTED) != (place, file_name):
        return
    try:
        data = {"id": uuid4().hex, "name": file_name, "base64": b64encode(content()).decode()}
    except InputError as error:
        st.error(literal(f"Nothing was downloaded. {error}"))
    else:
        mount = st.components.v2.component("download", js=asset_text("download.js"))
        mount(data=data, key="file-sender")
    # Only now, so that a run which is interrupted leaves the request to the next one.
    del st.session_state[_WANTED]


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
