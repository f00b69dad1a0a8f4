"""A visitor's file, and what was read from it. It outlives a reload, and any bad file after it."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

import streamlit as st

from metabounds.core.support.errors import InputError

from ..state.markdown import literal
from ..state.page_state import PageState
from ..state.store import Tab
from ..state.visit import this_visit
from .file_drop import file_drop

T = TypeVar("T")


@dataclass(frozen=True)
class Reading(Generic[T]):
    """One attempt to read a file. It has a value or a refusal."""

    name: str
    content: bytes
    choices: Any = None  # how to read it; picklable, since a training process may read it again
    value: T | None = None
    refusal: str = ""


@dataclass(frozen=True)
class _Readings(Generic[T]):
    page: str = ""
    latest: Reading[T] | None = None
    shown: Reading[T] | None = None
    removed: Reading[T] | None = None
    size: int = 0

    @property
    def name(self) -> str:
        reading = self.shown or self.latest or self.removed
        return f"Your file {reading.name}" if reading else ""

    def handed_to(self, tab: Tab) -> Self:
        return self


@dataclass(frozen=True)
class KeptUpload(Generic[T]):
    """Declared once, in a module. Its properties are those of the present visitor."""

    id: str
    read: Callable[[bytes, Any], T]  # from the content and choices, a picklable value
    still_shown: str  # said of the earlier file, before its name, when a new one is refused
    after_change: Callable[[PageState], None] = lambda state: None

    @property
    def latest(self) -> Reading[T] | None:
        """The last file given, even if it was refused. `choose` reads this one again."""
        return self._readings.latest

    @property
    def shown(self) -> Reading[T] | None:
        """The last reading that succeeded, which the results come from."""
        return self._readings.shown

    @property
    def removed(self) -> Reading[T] | None:
        """Return the reading that `remove` set aside. It is kept until another file is read."""
        return self._readings.removed

    @property
    def value(self) -> T | None:
        return self.shown.value if self.shown else None

    @property
    def refusal(self) -> str:
        latest, shown = self.latest, self.shown
        if not latest or not latest.refusal:
            return ""
        if not shown:
            return f"{latest.name}: {latest.refusal}"
        earlier = ", as it was read before" if shown.name == latest.name else ""
        return f"{latest.name}: {latest.refusal} {self.still_shown} {shown.name}{earlier}."

    def uploader(self, state: PageState, label: str) -> None:
        with st.container(key=f"{self.id}-file"):
            if gone := this_visit().gone.get(f"upload {self.id}"):  # the page's top may be far away
                st.warning(literal(f"{gone} is no longer on the server. Give it again."))
            file_drop(state, self.id, label, lambda name, content: self.take(state, name, content))
        if removed := self.removed:
            label, key = f"Bring back {literal(removed.name)}", f"{self.id}-restore"
            st.button(label, key=key, on_click=self.restore, args=(state,))

    def take(self, state: PageState, name: str, content: bytes, choices: Any = None) -> None:
        try:
            reading = Reading(name, content, choices, self.read(content, choices))
        except InputError as error:
            reading = Reading(name, content, choices, refusal=str(error))
        self._set(state, reading, self.shown if reading.refusal else reading)

    def choose(self, state: PageState, choices: Any) -> None:
        """Reads the latest file again, in another way."""
        if latest := self.latest:
            self.take(state, latest.name, latest.content, choices)

    def remove(self, state: PageState) -> None:
        """Stop using the file. Its reading is set aside, so that `restore` can undo the click."""
        self._set(state, None, None)

    def restore(self, state: PageState) -> None:
        """Use the removed file again, exactly as it was read before."""
        if removed := self.removed:
            self._set(state, removed, removed)

    @property
    def _readings(self) -> _Readings[T]:
        readings = this_visit().tab.work.get(f"upload {self.id}")
        return readings if isinstance(readings, _Readings) else _Readings()

    def _set(self, state: PageState, latest: Reading[T] | None, shown: Reading[T] | None) -> None:
        removed = None if shown else self.shown or self.removed
        size = len(pickle.dumps((latest, shown, removed)))
        readings: _Readings[T] = _Readings(state.page, latest, shown, removed, size)
        this_visit().tab.work[f"upload {self.id}"] = readings
        this_visit().gone.pop(f"upload {self.id}", None)
        state.load(state.scenario)  # which clears any message about an earlier file
        self.after_change(state)
