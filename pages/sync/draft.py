"""The session's copy of a lecturer's draft. `assets/sync/draft.js` keeps it in the browser."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from metabounds.core.lessons.markdown_form import Draft, read_draft
from metabounds.core.support.assets import asset_text

from .page_state import touch_page

_KEY = "draft-keeper"


@dataclass
class DraftCopy:
    draft: Draft = field(default_factory=lambda: Draft(""))
    earlier: str = ""  # the text that was last replaced whole
    revision: str | None = None
    is_heard: bool = False  # until then, the browser may hold a draft that we know nothing of
    line: int | None = None  # where the cursor has just gone
    _write: dict[str, Any] | None = None  # a change of ours that the browser has yet to confirm
    _is_untouched: bool = False  # it was opened or copied, and never changed
    _ask: str | None = None
    _waiting: list[Callable[[], None]] = field(default_factory=list)

    def when_current(self, act: Callable[[], None] = lambda: None) -> None:
        """Asks the browser for the draft first, since another tab may have changed it."""
        self._ask = uuid4().hex
        self._waiting.append(act)

    @property
    def is_asking(self) -> bool:
        return self._ask is not None

    def write(self, text: str, untouched: bool = False) -> None:
        self.draft, self.revision, self._is_untouched = _read(text), uuid4().hex, untouched
        self._write = {"text": text, "earlier": self.earlier, "revision": self.revision}
        self._write["untouched"] = untouched  # the browser keeps this, since a reload would lose it

    def replace(self, text: str) -> None:
        """What it replaces can be brought back, unless that was only opened and never changed."""
        source, is_earlier = self.draft.source, text == self.earlier
        is_work = bool(source.strip()) and not self._is_untouched
        if is_work and source != text:
            self.earlier = source
        self.write(text, untouched=not is_earlier and not (is_work and source == text))

    def keep(self, page: str) -> None:
        """Call once in each run that shows or changes the draft."""

        def heard() -> None:
            touch_page(page)
            if isinstance(event := st.session_state[_KEY].get("event"), dict):
                self._take(event)

        data = {"revision": self.revision, "write": self._write, "ask": self._ask}
        script = asset_text("sync/draft.js")
        st.components.v2.component("keeper", js=script)(key=_KEY, data=data, on_event_change=heard)

    def _take(self, event: dict[str, Any]) -> None:
        if self._write and event["written"] != self._write["revision"]:
            return  # it was sent before our change arrived
        text = str(event["text"])
        if text != self.draft.source:
            self.draft = _read(text)
        self.earlier, self.revision = str(event["earlier"]), event["revision"]
        self._is_untouched = bool(event.get("untouched"))
        self.line, self.is_heard, self._write, self._ask = event["line"], True, None, None
        while self._waiting:
            self._waiting.pop(0)()


def draft_copy() -> DraftCopy:
    copy: DraftCopy = st.session_state.setdefault("draft", DraftCopy())
    return copy


def _read(text: str) -> Draft:
    return read_draft(text) if text.strip() else Draft(text)
