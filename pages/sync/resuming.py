"""Brings a tab's state back after a reload, a sleep or a restart, each of which ends its session.

The tab holds a note: each page's link, its figures' titles, the values that a menu has set aside,
the panels that it has collected, the names of its uploads and runs, and the token under which the
server holds those. `assets/sync/resume.js` sends it to each new session.
"""

from contextlib import suppress
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from metabounds.core.support.assets import asset_text
from metabounds.core.topics.model.parameters import Common

from ..streamlit_internals import under_base
from .page_state import touch_page
from .panels import panel_links, restore_panels
from .visit import COOKIE, STORE, Visit, this_visit

_SCRIPT = asset_text("sync/resume.js")
_CLOSED_PATH = "tab-closed"
_MOST_ENTRIES = 50


def resume(page: str) -> bool:
    """Call before the page. False while the tab's note must be waited for."""
    visit = this_visit()
    visit.tab.closed = False
    data = {"token": visit.tab.token, "ask": visit.may_have_work, "closedPath": _CLOSED_PATH}
    note = _mount(key="resume", data=data, on_note_change=lambda: None).get("note")
    if isinstance(note, dict):
        touch_page(page)  # the note can carry an older URL than the one that we last wrote
        if not visit.resumed and "token" in note:
            visit.resumed = True
            if note["token"] != visit.tab.token:
                with suppress(AttributeError, KeyError, TypeError, ValueError):  # not our note
                    _take(note, visit)
    return visit.resumed or not visit.may_have_work


def remember() -> None:
    """Call after the page."""
    visit = this_visit()
    STORE.hold(visit.tab)
    held = {id: (work.page, work.name) for id, work in visit.tab.work.items() if work.name}
    note = {
        "token": visit.tab.token,
        "queries": visit.queries,
        "sharing": visit.sharing,
        "titles": {figure: title for figure, title in visit.titles.items() if title},
        "aside": visit.set_aside,
        "panels": panel_links(),
        "work": visit.lost | held,
    }
    cookie = f"{COOKIE}={visit.tab.browser}" if held else ""
    _mount(key="remember", data={"note": note, "resumed": visit.resumed, "cookie": cookie})


def closing_route() -> Route:
    """A tab says here that it is closing, so that its run does not wait for it to wake."""

    async def close(request: Request) -> Response:
        STORE.close(request.headers.get("x-tab", ""))
        return Response(status_code=204)

    return Route(under_base(_CLOSED_PATH), close, methods=["POST"])


def _mount(**arguments: Any) -> Any:
    return st.components.v2.component("resume", js=_SCRIPT)(**arguments)


def _take(note: dict[str, Any], visit: Visit) -> None:
    """What this session has already is newer than the note."""
    STORE.hand_over(note["token"], visit.tab)
    for page, query in list(note["queries"].items())[:_MOST_ENTRIES]:
        visit.queries.setdefault(page, {name: str(text) for name, text in query.items()})
    visit.sharing = visit.sharing or str(note["sharing"])
    for id, (page, name) in list(note["work"].items())[:_MOST_ENTRIES]:
        if id not in visit.tab.work or not visit.tab.work[id].name:
            visit.lost[id] = str(page), str(name)
    for figure, title in list(note["titles"].items())[:_MOST_ENTRIES]:
        visit.titles.setdefault(figure, Common.title.parse(title))
    restore_panels(note["panels"])
    for owner, values in list(note["aside"].items())[:_MOST_ENTRIES]:
        visit.set_aside.setdefault(owner, dict(values))
