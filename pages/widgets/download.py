"""A download that is made after the click, so that it holds whatever was typed just before.

`st.download_button` would send the file of the last run, which has not seen a box that is still
being edited. It also drops the keyboard's focus.
"""

from base64 import b64encode
from collections.abc import Callable
from uuid import uuid4

import streamlit as st

from metabounds.core.support.assets import asset_text
from metabounds.core.support.errors import InputError

from ..markdown import literal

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
