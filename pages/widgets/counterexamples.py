"""The button that searches for a setting that breaks a bound, and what it found."""

import threading
import time
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import urljoin

import streamlit as st

from metabounds.core.analysis.checking.finding import Finding, summary
from metabounds.core.analysis.checking.search import Search
from metabounds.core.scenario import Scenario, bounds_of
from metabounds.core.scenario.setting import shared_setting, typed_names
from metabounds.core.support.errors import InputError
from metabounds.core.support.memo import memo
from metabounds.core.support.wording import listed

from ..markdown import literal
from ..sync.page_state import PageState
from ..sync.visit import STORE, Tab, this_visit

# All visitors' searches take turns, and rest between turns, so that other pages keep the processor.
_TURN = threading.Lock()
_TURN_SECONDS, _REST_SECONDS = 0.06, 0.02
_TURNS_BETWEEN_UPDATES = 4


def search_button(state: PageState) -> None:
    def start() -> None:
        state.touch()
        scenario, tab = _suspects(state.scenario), this_visit().tab
        tab.work[state.key("search")] = _Asked(scenario, _running(scenario))
        STORE.hold(tab)  # now, since this run of the page lasts as long as the search

    suspects = _suspects(state.scenario)
    labels = listed([bounds_of(suspects)[id].label for id in suspects.bounds], "or")
    st.button(
        "Try to break it" if len(suspects.bounds) == 1 else "Try to break them",
        help=literal(f"Search every problem for a setting in which {labels or 'a bound'} fails."),
        disabled=not suspects.bounds,
        on_click=start,
    )


def search_box(state: PageState) -> None:
    """The search goes on where it was whenever the page runs again, until it ends or is stopped."""
    slot, key, work = st.empty(), state.key("search"), this_visit().tab.work
    asked = work.get(key)
    if not isinstance(asked, _Asked) or _claims(asked.scenario) != _claims(
        _suspects(state.scenario)
    ):
        work.pop(key, None)
        return

    def stop() -> None:
        state.touch()
        asked.is_stopped = True

    def close() -> None:
        state.touch()
        work.pop(key, None)

    running = asked.running
    if not (running.is_over or asked.is_stopped):
        row = slot.container(horizontal=True, vertical_alignment="center")
        bar = row.progress(running.share, "Searching")
        row.button("Stop", key=state.key("stop-search"), on_click=stop)
        # A click starts a new run, which ends this one at its next call to Streamlit.
        while not running.is_over:
            running.advance()
            bar.progress(running.share, f"Searching: {running.share:.0%} of the settings tried")
    words, button = slot.columns([10, 1], gap="xsmall", vertical_alignment="center")
    with words:
        _show(running)
    button.button("Close", key=state.key("close-search"), on_click=close)


@dataclass
class _Asked:
    scenario: Scenario
    running: "_Running"
    is_stopped: bool = False
    name = "The search for a counterexample"
    size = 10**6  # roughly, for its list of settings

    @property
    def page(self) -> str:
        return str(self.scenario.page)

    def handed_to(self, tab: Tab) -> Self:
        return replace(self)


class _Running:
    def __init__(self, scenario: Scenario) -> None:
        self.search = Search(scenario)
        self._steps = self.search.steps()
        self.share, self.failure, self.is_over = 0.0, "", False

    def advance(self) -> None:
        for _ in range(_TURNS_BETWEEN_UPDATES):
            with _TURN:
                if self.is_over:
                    return
                self._take_turn()
                time.sleep(_REST_SECONDS)
            time.sleep(0.001)  # or this thread would take the lock again before a waiting one

    def _take_turn(self) -> None:
        started = time.monotonic()
        try:
            for share in self._steps:
                self.share = share
                if time.monotonic() - started > _TURN_SECONDS:
                    return
        except Exception as error:  # the steps cannot go on, and must not pass for finished
            self.failure, self.is_over = str(error) or type(error).__name__, True
            if not isinstance(error, InputError):
                raise
        self.is_over = True


@memo(size=16)
def _running(scenario: Scenario) -> _Running:
    """A class that presses the button together shares one search."""
    return _Running(scenario)


def _suspects(scenario: Scenario) -> Scenario:
    """With the visitor's own bounds, or with all the chosen ones if none is theirs."""
    claimed = [id for id in scenario.bounds if bounds_of(scenario)[id].is_claimed]
    setting = shared_setting(scenario) | {"seed": scenario.seed}
    return Scenario(page=scenario.page, bounds=claimed or scenario.bounds, **setting)


def _claims(scenario: Scenario) -> list[object]:
    """A result stays on the page as long as these do."""
    return [scenario[name] for name in ("bounds", *typed_names(scenario))]


def _show(running: _Running) -> None:
    findings = running.search.findings()
    broken = [finding for finding in findings if finding.broken]
    lines = [f"{literal(x.words)} [Open this setting]({_address(x)})" for x in broken]
    if running.failure:
        lines.append(literal(f"The search ended early. {running.failure}"))
    elif not running.is_over:
        lines.append(f"The search was stopped at {running.share:.0%} of the settings.")
    else:
        lines.append(literal(summary([finding for finding in findings if not finding.broken])))
    (st.error if broken or running.failure else st.info)("  \n".join(filter(None, lines)))


def _address(finding: Finding) -> str:
    """Brackets would end a Markdown link, but `link` escapes them."""
    return urljoin(st.context.url or "", f".{finding.link}")
