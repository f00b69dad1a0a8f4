"""The session's copy of the draft, which is the Markdown lesson that the visitor is writing.

The browser holds the draft itself, in `assets/sync/draft.js`, so that it outlives the session and
is the same in all tabs. It sends the draft here whenever the two differ. To change the draft from
Python, first get the latest with `when_current`, and then call `write` or `replace`. Both
directions go through a `handshake` channel.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from metabounds.core.lessons.markdown_form import Draft, read_draft

from ..streamlit_internals import component_script
from .handshake import Channel
from .page_state import touch_page

_KEY = "draft-keeper"
_SCRIPT = component_script("sync/handshake.js", "sync/draft.js")


@dataclass
class DraftCopy:
    """A record of what one session knows of the browser's draft.

    Attributes:
        draft: The draft's text, with the steps and faults that were read from it.
        earlier: The text that was last replaced whole, which the user can bring back.
        revision: A random id of this version, by which the browser sees whether we are behind.
        is_heard: Whether the browser has sent its draft. Until then it may hold one unknown to us.
        line: The line that the editor's cursor has just gone to, if the preview should follow it.
        _is_untouched: Whether the draft was only opened or copied, and never changed since.
        _waiting: The actions to run when the browser's draft next arrives.
    """

    draft: Draft = field(default_factory=lambda: Draft(""))
    earlier: str = ""
    revision: str | None = None
    is_heard: bool = False
    line: int | None = None
    _is_untouched: bool = False
    _waiting: list[Callable[[], None]] = field(default_factory=list)
    _channel: Channel = field(default_factory=Channel)

    @property
    def is_asking(self) -> bool:
        """Return whether the browser has been asked for its draft, and has yet to send it."""
        return self._channel.is_waiting

    def when_current(self, act: Callable[[], None] = lambda: None) -> None:
        """Call `act` once the browser has sent its draft, which another tab may have changed."""
        # A waiting request may hold a write, which must not be lost. Its answer serves as well.
        if not self.is_asking:
            self._channel.ask()
        self._waiting.append(act)

    def write(self, text: str, untouched: bool = False) -> None:
        """Make `text` the draft, here at once and in the browser on the next run.

        `untouched` says that the text holds none of the user's writing. The browser stores that
        too, since a reload would lose it.
        """
        self.draft, self.revision, self._is_untouched = _read(text), uuid4().hex, untouched
        self._channel.ask(
            {
                "text": text,
                "earlier": self.earlier,
                "revision": self.revision,
                "untouched": untouched,
            }
        )

    def replace(self, text: str) -> None:
        """Replace the draft whole, and keep the old one as `earlier` if the user wrote in it."""
        old_text = self.draft.source
        was_written_in = bool(old_text.strip()) and not self._is_untouched
        holds_writing = text == self.earlier or (was_written_in and text == old_text)
        if was_written_in and text != old_text:
            self.earlier = old_text
        self.write(text, untouched=not holds_writing)

    def keep(self, page: str) -> None:
        """Draw the hidden component that reaches the browser's draft.

        Call this once in each run that shows or changes the draft, with the id of the page.
        """

        def on_message() -> None:
            touch_page(page)
            message = st.session_state[_KEY].get("event")
            if message and (record := self._channel.accept(message)):
                self._take(record)

        data = {"revision": self.revision, "handshake": self._channel.header()}
        mount = st.components.v2.component("keeper", js=_SCRIPT)
        mount(key=_KEY, data=data, on_event_change=on_message)

    def _take(self, record: dict[str, Any]) -> None:
        """Take on the draft that the browser has sent, and run the actions that waited for it."""
        text = str(record["text"])
        if text != self.draft.source:
            self.draft = _read(text)
        self.earlier, self.revision = str(record["earlier"]), record["revision"]
        self._is_untouched = bool(record.get("untouched"))
        self.line, self.is_heard = record["line"], True
        while self._waiting:
            self._waiting.pop(0)()


def draft_copy() -> DraftCopy:
    """Return the session's copy of the draft, which is empty until the browser has sent one."""
    copy: DraftCopy = st.session_state.setdefault("draft", DraftCopy())
    return copy


def _read(text: str) -> Draft:
    """Return a text read as a draft. A blank text is no lesson yet, and so has no faults."""
    return read_draft(text) if text.strip() else Draft(text)
