"""The views that a tab has collected, on any page, as the panels of one figure."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from metabounds.core.exports import Source, export
from metabounds.core.figures.print_options import MOST_PANELS
from metabounds.core.files.links import from_query, to_query
from metabounds.core.scenario import Scenario
from metabounds.core.support.errors import InputError

from .visit import Tab, this_visit

_WORK = "panels"


@dataclass(frozen=True)
class Unopened:
    """A panel that this server cannot draw as it was. Its link is kept for one that can."""

    page: str
    query: dict[str, str]
    why: str


Panel = Source | Unopened


@dataclass(frozen=True)
class _Collected:
    panels: tuple[Panel, ...]
    page: str = ""  # none, so a loss is told on whichever is open

    @cached_property
    def _unlinked(self) -> list[Source]:
        return [panel for panel in self.panels if not isinstance(panel, Scenario | Unopened)]

    @property
    def name(self) -> str:
        """The tab's own note has the other panels, so only these can be lost."""
        return "The panels from uploads and runs" if self._unlinked else ""

    @cached_property
    def size(self) -> int:
        return sum(len(export(source, "csv")) for source in self._unlinked)

    def handed_to(self, tab: Tab) -> Self:
        return self


def collected() -> tuple[Panel, ...]:
    work = this_visit().tab.work.get(_WORK)
    return work.panels if isinstance(work, _Collected) else ()


def collect(*panels: Panel) -> None:
    """These become all of the panels."""
    this_visit().tab.work[_WORK] = _Collected(panels)


def panel_links() -> list[tuple[str, dict[str, str]]]:
    return [
        (x.page, x.query if isinstance(x, Unopened) else to_query(x))
        for x in collected()
        if isinstance(x, Scenario | Unopened)
    ]


def restore_panels(links: list[tuple[str, dict[str, str]]]) -> None:
    if not collected():
        collect(*(_opened(page, query) for page, query in links[:MOST_PANELS]))


def _opened(page: str, query: Mapping[str, str]) -> Panel:
    try:
        scenario, refusals = from_query(Scenario(page=page), query)
    except InputError as error:
        refusals = [str(error)]
    if refusals:
        return Unopened(page, {name: str(text) for name, text in query.items()}, " ".join(refusals))
    return scenario
