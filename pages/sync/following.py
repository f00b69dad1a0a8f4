"""Redraws only the regions of a page that show numbers, after a slider has moved.

Most of a page's time goes to Streamlit's work for each element, so this more than halves it. A page
opts in with `expect_moves`, and draws each region that follows the sliders through `following`.
Those regions become Streamlit fragments, which can run again without the rest of the script. The
page's "outline" is a value that sums up all that the rest of the page depends on. If a move changes
the outline, the whole page runs as usual.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import streamlit as st
from streamlit.errors import StreamlitAPIException

from .page_state import PageState, without_failing_bound

# All following regions share this fragment key, so that one `st.rerun` redraws them together.
_KEY = "following"


@dataclass
class _Page:
    """A record of what the last whole run has recorded about its page.

    Attributes:
        outline: Returns the page's outline now. It is None if the page has not opted in.
        drawn: The outline at the end of that run. It is None if the run was cut short.
    """

    outline: Callable[[], Hashable] | None = None
    drawn: Hashable = None


@contextmanager
def whole_run() -> Iterator[None]:
    """Wrap a run of the whole app, and record the page's outline if the run reaches its end."""
    page = st.session_state[_KEY] = _Page()
    yield
    page.drawn = page.outline() if page.outline else None


def expect_moves(outline: Callable[[], Hashable]) -> None:
    """Opt this page in. `outline` returns its outline, or None if the whole page must run."""
    _page().outline = outline


def expects_moves() -> bool:
    """Return whether the page on screen has opted in."""
    return _page().outline is not None


def following(draw: Callable[[], None]) -> None:
    """Call `draw` now, and again after each move if the page has opted in.

    `draw` must read the page's state anew on each call, since the code around it does not run.
    """
    if expects_moves():
        _draw_as_fragment(draw)
    else:
        _draw(draw)


def redraw_following(state: PageState) -> None:
    """End a slider's callback by redrawing only the following regions, if the outline is the same.

    Otherwise this returns, and Streamlit runs the whole page as it does after any callback.
    """
    page = _page()
    if page.outline and page.drawn is not None and page.outline() == page.drawn:
        state.write_url()
        with suppress(StreamlitAPIException):  # Streamlit raises this if the fragments are gone.
            st.rerun(_KEY)


def redraw_all() -> None:
    """End the callback of a control in a following region by running the whole page.

    Streamlit would otherwise redraw only the fragment that holds the control.
    """
    if expects_moves():
        st.rerun()


def _page() -> _Page:
    """Return the record of the last whole run, or an empty one if there has been none."""
    page: _Page = st.session_state.get(_KEY) or _Page()
    return page


def _draw(draw: Callable[[], None]) -> None:
    """Call `draw`, and handle a failing bound before Streamlit catches it at a fragment's edge."""
    with without_failing_bound():
        draw()


_draw_as_fragment = st.fragment(_draw, key=_KEY)
