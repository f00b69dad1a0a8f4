"""Lets a slider's move redraw only the parts of its page that show numbers.

Most of a page's time goes to Streamlit's work for each element, so this more than halves it. A
page opts in with `expect_moves`, and draws each such part through `following`.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import streamlit as st
from streamlit.errors import StreamlitAPIException

from .page_state import PageState, without_failing_bound

_KEY = "following"


@dataclass
class _Page:
    outline: Callable[[], Hashable] | None = None
    drawn: Hashable = None  # its outline when it was last drawn to the end


@contextmanager
def whole_run() -> Iterator[None]:
    """Around each run of the app."""
    page = st.session_state[_KEY] = _Page()
    yield
    page.drawn = page.outline and page.outline()


def expect_moves(outline: Callable[[], Hashable]) -> None:
    """`outline` gives all that the other parts depend on, or None if the whole page must run."""
    _page().outline = outline


def expects_moves() -> bool:
    return _page().outline is not None


def following(draw: Callable[[], None]) -> None:
    """`draw` is called again after a move, so it must read the page's state anew."""
    (_fragment if expects_moves() else _at_once)(draw)


def redraw_following(state: PageState) -> None:
    """Ends a slider's callback. If the outline has changed, the whole page runs as usual."""
    page = _page()
    if page.outline and page.drawn is not None and page.outline() == page.drawn:
        state.write_url()
        with suppress(StreamlitAPIException):  # the fragments are gone
            st.rerun(_KEY)


def redraw_all() -> None:
    """Ends the callback of a control inside a following part, which alone would be redrawn."""
    if expects_moves():
        st.rerun()


def _page() -> _Page:
    page: _Page = st.session_state.get(_KEY) or _Page()
    return page


def _at_once(draw: Callable[[], None]) -> None:
    with without_failing_bound():  # Streamlit would catch it at a fragment's edge
        draw()


_fragment = st.fragment(_at_once, key=_KEY)
