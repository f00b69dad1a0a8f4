"""A page's one state: a scenario, kept in the visitor's session and mirrored in the URL.

A plugin's bound can fail at any setting. The page then goes on without it, and says why.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

from metabounds.core.bounds.user import TYPED_ID
from metabounds.core.bounds.user.function import BoundError
from metabounds.core.files.links import from_query, to_query
from metabounds.core.scenario import Scenario
from metabounds.core.scenario.registry import PAGE
from metabounds.core.scenario.setting import setting_names, shared_setting, typed_names
from metabounds.core.support.assets import asset_text
from metabounds.core.support.errors import PLUGIN_HINT, InputError
from metabounds.core.topics.lookup import TOPICS
from metabounds.core.topics.moves import changed

from ..markdown import literal
from .visit import this_visit

OPEN_NEXT = "page to open"
MENU = "pages of the menu"  # by their ids, for links between them


@dataclass
class PageState:
    page: str
    scenario: Scenario
    refusals: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    query: dict[str, str] | None = None  # as last written to the URL
    touched: bool = False  # a control has fired since the last run, so the URL may be stale
    restoring: bool = False  # the menu opened this page, and its link has yet to be put back
    # A link that may need a plugin, and its scenario. It stays the address until that changes.
    unread: tuple[dict[str, str], Scenario] | None = None

    @classmethod
    def open(cls, page: str) -> "PageState":
        """Call once a run, before any control."""
        state = cls.stored(page)
        state.follow_url()
        return state

    @classmethod
    def stored(cls, page: str) -> "PageState":
        if f"state {page}" not in st.session_state:
            cls(page, Scenario(page=page)).join_session()
        state: PageState = st.session_state[f"state {page}"]
        return state

    def join_session(self) -> None:
        """Starts as this tab last had it."""
        refusals = self.read(this_visit().queries.get(self.page, {}))
        self.refusals = _ignored(refusals) if self.unread else []
        st.session_state[f"state {self.page}"] = self

    def follow_url(self) -> None:
        visit = this_visit()
        query = st.query_params.to_dict()
        # The menu's links are bare, but a bare address that starts a session means the defaults.
        arrived = visit.page not in ("", self.page) or self.restoring
        came_from_menu = arrived and not query
        # A control's event can carry an older URL than the one that we last wrote.
        if query != self.query and not came_from_menu and not self.touched:
            self.refusals = _ignored(self.read(query))
        if _shares_setting(self.page):
            if came_from_menu and visit.sharing != self.page and _shares_setting(visit.sharing):
                self.jump(**shared_setting(PageState.stored(visit.sharing).scenario))
            visit.sharing = self.page
        self.notices = self.notices + visit.tell_losses(self.page)
        self.query, self.touched = self.written(), False
        self.restoring = came_from_menu and visit.page != self.page and bool(self.query)
        if query != self.query and not self.restoring:
            st.query_params.from_dict(self.query)
        visit.page, visit.queries[self.page] = self.page, self.query

    def write_url(self) -> None:
        """For a change that no whole run follows."""
        self.query = this_visit().queries[self.page] = self.written()
        self.touched = False
        st.query_params.from_dict(self.query)

    def read(self, query: dict[str, str]) -> list[str]:
        """Take on a link's state, and give its refusals."""
        self.scenario, refusals = from_query(Scenario(page=self.page), query)
        self.unread = (query, self.scenario) if any(PLUGIN_HINT in x for x in refusals) else None
        return refusals

    def written(self) -> dict[str, str]:
        if self.unread and self.unread[1] == self.scenario:
            return self.unread[0]
        return to_query(self.scenario)

    def key(self, name: str) -> str:
        return f"{self.page}-{name}"

    def touch(self) -> None:
        """For a control that changes nothing in the scenario."""
        self.touched = True

    def change(self, /, **changes: object) -> None:
        """Apply what a control changed. Bad values leave the scenario as it was, with a message."""
        self._apply(changes, is_jump=False)

    def jump(self, /, **changes: object) -> None:
        """Go to another setting at once. This drops the zoom, which could hide the new curves."""
        self._apply(changes, is_jump=True)

    def _apply(self, changes: dict[str, object], is_jump: bool) -> None:
        """Change the scenario, with its messages and its title, for `change` and `jump`."""
        before = self.scenario
        try:
            after, notices = changed(before, changes, is_jump)
        except InputError as error:
            self.refuse(str(error))
            return
        self.load(after)
        self.notices = notices
        left, entered = (f"{x.figure} {x.get('problem') or ''}".strip() for x in (before, after))
        if left != entered and "title" not in changes:
            self.move_title(left, entered)

    def move_title(self, left: str, entered: str) -> None:
        """A title stays with the figure, and the problem, that it was typed for."""
        titles = this_visit().titles
        titles[f"{self.page} {left}"] = self.scenario.title
        self.scenario = self.scenario.replace(title=titles.pop(f"{self.page} {entered}", None))

    def load(self, scenario: Scenario) -> None:
        self.scenario, self.refusals, self.notices, self.touched = scenario, [], [], True
        self.unread = None

    def refuse(self, message: str, outcome: str = "Nothing was changed.") -> None:
        self.refusals, self.touched = [f"{message} {outcome}"], True

    def show_messages(self) -> None:
        """In one container, so that a message does not move the elements after it."""
        with st.container(key="messages"):
            if self.refusals:
                st.error("  \n".join(map(literal, self.refusals)))
            if notices := self.notices + self.scenario.notices:
                st.info("  \n".join(map(literal, notices)))
            if self.restoring:
                mount = st.components.v2.component("address", js=asset_text("sync/address.js"))
                path = "" if self.page == PAGE.default else self.page
                mount(data={"path": path, "query": urlencode(self.query or {})}, key="address")


def touch_page(page: str) -> None:
    if state := st.session_state.get(f"state {page}"):
        state.touch()


def open_page(scenario: Scenario) -> None:
    """Load a scenario into its own page, and go there."""
    PageState.stored(scenario.page).load(scenario)
    _go_to(scenario.page)


def open_on_compare(state: PageState, **changes: object) -> None:
    """Open this setting on Compare, which keeps its pins and its x axis but not its zoom."""
    state.touch()
    scenario, compare = state.scenario, PageState.stored(PAGE.default)
    setting = shared_setting(scenario) | changes
    by_hand = [
        name
        for name in setting_names(compare.scenario)
        if name in compare.scenario.changes() and name not in setting
    ]
    chosen = {"bounds": scenario.bounds} if "bounds" in scenario.changes() else {}
    compare.jump(**dict.fromkeys(by_hand) | setting | chosen)
    if compare.refusals:
        state.refusals, compare.refusals, compare.touched = compare.refusals, [], False
        return
    compare.notices += [f"{name} is no longer set by hand, as on the map." for name in by_hand]
    _go_to(compare.page)


def open_with_typed(state: PageState, page: str) -> None:
    """Takes the typed bound there, with the setting if the two pages share one."""
    state.touch()
    scenario, there = state.scenario, PageState.stored(page)
    typed = {name: scenario[name] for name in typed_names(scenario)}
    there.jump(**shared_setting(scenario) if _shares_setting(state.page) else typed)
    there.change(bounds=[*there.scenario.bounds, TYPED_ID])
    _go_to(page)


def _ignored(refusals: list[str]) -> list[str]:
    return [f"{text} This part of the link is ignored." for text in refusals]


def _go_to(page: str) -> None:
    visit = this_visit()
    if page != visit.page:
        st.session_state[OPEN_NEXT] = page
        if _shares_setting(page):  # or the last page's setting would replace it on arrival
            visit.sharing = page


def _shares_setting(page: str) -> bool:
    return page in TOPICS and TOPICS[page].takes_problem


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
