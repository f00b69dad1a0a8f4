"""A link to exactly this view, and its QR code."""

import streamlit as st

from metabounds.core.files.links import is_local_only, link, qr_code, with_host
from metabounds.core.support.assets import asset_text
from metabounds.core.support.errors import InputError

from ..markdown import literal
from ..sync.page_state import PageState


def share_button(state: PageState, caveat: str = "") -> None:
    if st.button(
        "Share", help="Copy a link to this view, or show its QR code.", on_click=state.touch
    ):
        _dialog(state, caveat)


@st.dialog("Share this view", width="large")
def _dialog(state: PageState, caveat: str) -> None:
    page_address = st.context.url or ""
    code, words = st.columns([2, 3], gap="medium")
    shared = words.container()
    if is_local_only(page_address):
        with words:
            page_address = _reachable_address(page_address)
    address = link(page_address, state.written())
    with code, st.container(key="qr-code"):
        try:
            st.image(qr_code(address), width="stretch", output_format="PNG")
        except InputError as error:
            st.info(str(error))
    with shared:
        mount = st.components.v2.component(
            "copy", html=asset_text("copy.html"), js=asset_text("copy.js")
        )
        mount(data=address, key="copy-link")
        if caveat:
            st.warning(caveat)
        st.caption(
            "The link holds every setting, the zoom and the pins. Uploaded files are not in it."
        )


def _reachable_address(page_address: str) -> str:
    warning = st.empty()
    host = st.text_input(
        "This computer's name or address on the network",
        placeholder="192.168.1.20",
        key="network-host",
        persist_state="session",
    )
    try:
        page_address = with_host(page_address, host) if host.strip() else page_address
    except InputError as error:
        st.error(literal(str(error)))
    if is_local_only(str(st.get_option("server.address") or "0.0.0.0"), listening=True):
        warning.warning(
            "Other devices cannot open this link: the server listens on this computer alone. Start "
            "it with `metabounds serve --host 0.0.0.0`, and enter this computer's address below."
        )
    elif is_local_only(page_address):
        warning.warning(
            "Other devices cannot open this link until you enter this computer's address below."
        )
    return page_address
