"""A visitor's runs on a page that trains, and which figure of them is on show."""

import time
from dataclasses import dataclass, field, replace
from typing import Self

from metabounds.core.jobs.queue import Presence, Run
from metabounds.core.topics.model.view import ExplainedFigures

from ..sync.visit import Tab, this_visit

_LONGEST_ABSENCE_SECONDS = 1800  # from the page


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    explained_figures: ExplainedFigures  # in place of the scenario's own figures
    choices: object = None  # unless None, the trainer gets them as its argument `choices`
    columns: str = ""  # a sentence on which were used, for captions


@dataclass(frozen=True)
class Attempt:
    run: Run
    upload: Upload | None


@dataclass(frozen=True)
class _SetAside:
    """The runs on the tasks that are not on show, and the tab that they were left at."""

    current: Attempt | None = None
    earlier: Attempt | None = None
    tab: str | None = None


@dataclass
class Session:
    """Kept apart from the scenario, so that no slider, link or other page touches it."""

    page: str
    owner: Tab
    current: Attempt | None = None
    earlier: Attempt | None = None  # the last result stays until there is a new one
    tab: str | None = None  # None is the scenario's own figure
    titled: str | None = None  # the tab that the scenario's title belongs to
    follows: bool = False  # whether the tab goes with the run, as it does until one is chosen
    on_upload: bool = False  # whether `current` and `earlier` are runs on an upload
    set_aside: _SetAside = _SetAside()
    ticking: bool = False
    timers: int = 0
    seen: float = field(default_factory=time.monotonic)

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for attempt in (self.earlier, self.current) if attempt]

    @property
    def _kept(self) -> list[Attempt]:
        """Return every run that is kept, whether it is on show or set aside."""
        return [*self.attempts, *filter(None, (self.set_aside.earlier, self.set_aside.current))]

    @property
    def name(self) -> str:
        return "Your training run" if self._kept else ""

    @property
    def size(self) -> int:
        return sum(x.run.size + (len(x.upload.content) if x.upload else 0) for x in self._kept)

    def handed_to(self, tab: Tab) -> Self:
        copy = replace(self, owner=tab)
        copy.follow()
        return copy

    def follow(self) -> None:
        self.seen = time.monotonic()
        for attempt in self._kept:
            attempt.run.presence = self.presence

    def presence(self) -> Presence:
        if time.monotonic() - self.seen > _LONGEST_ABSENCE_SECONDS:
            return Presence.GONE
        if self.owner.is_connected():
            return Presence.HERE
        return Presence.GONE if self.owner.closed else Presence.ASLEEP

    def show_runs_on(self, upload: bool) -> None:
        """Show the runs on an upload or those on simulated tasks, and set the others aside.

        No run is stopped or lost, so going back and forth between the two costs nothing.
        """
        if upload != self.on_upload:
            back, self.set_aside = self.set_aside, _SetAside(self.current, self.earlier, self.tab)
            self.current, self.earlier, self.tab = back.current, back.earlier, back.tab
            self.on_upload = upload
            self.follows = bool(self.current and self.current.run.active)


def show_new_upload(page: str) -> None:
    """Go to the first figure of a file that has just been read."""
    session = session_of(page)
    session.show_runs_on(upload=True)
    session.tab, session.follows = None, False
    if session.current and session.current.run.failure:  # its message is about other tasks
        session.current, session.earlier = session.earlier, None


def shown_tab(page: str) -> str | None:
    """The name of the explained figure on show, so that a sidebar can offer its controls."""
    return session_of(page).tab


def session_of(page: str) -> Session:
    tab = this_visit().tab
    session = tab.work.setdefault(f"runs {page}", Session(page, tab))
    assert isinstance(session, Session)
    return session
