"""What one Streamlit session knows of its browser tab, and of that tab's earlier sessions.

The uploads and runs of browser tabs, held in bounded space for a tab to come back to.
"""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, Self

import streamlit as st

from ..streamlit_internals import connection_check


class Work(Protocol):
    """Something that no link can hold."""

    @property
    def page(self) -> str: ...

    @property
    def name(self) -> str:
        """How a sentence that says it is gone starts. Empty if there is nothing to lose."""

    @property
    def size(self) -> int:
        """In bytes."""

    def handed_to(self, tab: "Tab") -> Self:
        """What a reloaded or duplicated tab gets. Changing it leaves the original alone."""


@dataclass(eq=False)
class Tab:
    browser: str
    is_connected: Callable[[], bool]
    token: str = field(default_factory=secrets.token_urlsafe)  # a secret of that tab alone
    work: dict[str, Work] = field(default_factory=dict)
    closed: bool = False  # or being reloaded; a sleeping laptop's tab is only disconnected
    seen: float = field(default_factory=time.monotonic)

    @property
    def size(self) -> int:
        return sum(work.size for work in list(self.work.values()))


@dataclass(frozen=True)
class Limit:
    tabs: int
    size: int


class Store:
    """Past a limit, disconnected tabs go before connected ones, and the longest unused first."""

    def __init__(self, per_browser: Limit, in_all: Limit, seconds: float) -> None:
        self._per_browser, self._in_all, self._seconds = per_browser, in_all, seconds
        self._tabs: dict[str, Tab] = {}
        self._lock = threading.Lock()

    def hold(self, tab: Tab) -> None:
        with self._lock:
            tab.seen = time.monotonic()
            if not any(work.name for work in tab.work.values()):
                self._tabs.pop(tab.token, None)
                return
            self._tabs[tab.token] = tab
            self._expire()
            own = [other for other in self._tabs.values() if other.browser == tab.browser]
            self._trim(own, self._per_browser)
            self._trim(list(self._tabs.values()), self._in_all)

    def hand_over(self, token: str, tab: Tab) -> None:
        """Gives `tab` the work held under `token`. A tab that is still open keeps its own."""
        with self._lock:
            self._expire()
            if not (earlier := self._tabs.get(token)):
                return
            if earlier.closed or not earlier.is_connected():
                del self._tabs[token]
        for id, work in list(earlier.work.items()):
            if id not in tab.work or not tab.work[id].name:
                tab.work[id] = work.handed_to(tab)
        self.hold(tab)

    def close(self, token: str) -> None:
        if tab := self._tabs.get(token):
            tab.closed = True

    def _expire(self) -> None:
        now = time.monotonic()
        for tab in list(self._tabs.values()):
            if now - tab.seen > self._seconds and not tab.is_connected():
                del self._tabs[tab.token]

    def _trim(self, tabs: list[Tab], limit: Limit) -> None:
        tabs.sort(key=lambda tab: (tab.is_connected(), tab.seen))
        size = sum(tab.size for tab in tabs)
        while tabs and (len(tabs) > limit.tabs or size > limit.size):
            size -= self._tabs.pop(tabs.pop(0).token).size


STORE = Store(Limit(20, 200 * 10**6), Limit(1000, 500 * 10**6), seconds=24 * 3600)


COOKIE = "metabounds-browser"


@dataclass
class Visit:
    tab: Tab
    may_have_work: bool  # its browser has had an upload or a run
    resumed: bool = False
    page: str = ""  # the one on screen
    sharing: str = ""  # the page whose setting the next page with a problem takes
    queries: dict[str, dict[str, str]] = field(default_factory=dict)  # of each page's link
    titles: dict[str, str] = field(default_factory=dict)  # of the figures that are not on show
    # Values that a menu has replaced, and gives back: a problem's, or the user's own tasks.
    set_aside: dict[str, dict[str, object]] = field(default_factory=dict)
    lost: dict[str, tuple[str, str]] = field(default_factory=dict)  # page and name, by work's id
    gone: dict[str, str] = field(default_factory=dict)  # the names of those that have been told

    def tell_losses(self, page: str) -> list[str]:
        """A sentence for each piece of this page's work that did not come back. It is said once."""
        ids = [id for id, (owner, _) in self.lost.items() if owner in (page, "")]
        self.gone |= {id: self.lost.pop(id)[1] for id in ids}
        return [
            f"{self.gone[id]} could not be brought back: the server was restarted, or no "
            "longer had room for it."
            for id in ids
        ]


def this_visit() -> Visit:
    if "visit" not in st.session_state:
        browser = dict(st.context.cookies).get(COOKIE)  # AppTest's would invent any cookie
        tab = Tab(browser or secrets.token_urlsafe(), connection_check())
        st.session_state["visit"] = Visit(tab, may_have_work=bool(browser))
    visit: Visit = st.session_state["visit"]
    return visit
