"""Opens the dashboard in a browser when the server starts, which `st.App` does not do itself.

`app.py` passes `opening_browser` to the app as its lifespan, the code that runs around the server.
"""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from metabounds.core.support.addresses import own_address

from .streamlit_internals import under_base


@asynccontextmanager
async def opening_browser(_: st.App) -> AsyncIterator[None]:
    """Open the server's address in the user's browser, and then let the server run."""
    # Streamlit sets this option on a machine without a screen, and so does `serve --no-browser`.
    if not st.get_option("server.headless"):
        address = own_address(st.get_option("server.address"), st.get_option("server.port"))
        # Some browsers' commands do not return until their window closes.
        opening = threading.Thread(target=webbrowser.open, args=(address + under_base(""),))
        opening.daemon = True
        opening.start()
    yield
