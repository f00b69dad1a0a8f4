"""What is exported: one figure, or the panels of one, each with whatever describes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..bounds.user import TYPED_ID, TYPED_LABEL
from ..figures.description import Figure
from ..figures.print_options import MOST_PANELS, without
from ..scenario import Scenario
from ..support.errors import InputError
from ..topics.common.exhibit import Exhibit
from ..topics.common.lookup import figure_of
from .notebook import MadeFrom

Source = Scenario | Exhibit
Exported = Source | Figure | Sequence[Source | Figure]


@dataclass(frozen=True)
class Subject:
    source: Source
    leave_out: tuple[str, ...] = ()
    given: Figure | None = None  # it wins over its source's, since a user may have changed it

    @cached_property
    def figure(self) -> Figure:
        source = self.source
        whole = self.given or (source.figure if isinstance(source, Exhibit) else figure_of(source))
        if isinstance(source, Scenario) and source.get(TYPED_ID):
            whole = replace(whole, definitions={TYPED_LABEL: source[TYPED_ID].replace(" ", "")})
        return without(whole, self.leave_out)


def subjects_of(exported: Exported, leave_out: tuple[str, ...], title: str = "") -> list[Subject]:
    """A `title` replaces that of a single figure."""
    items = list(exported) if isinstance(exported, list | tuple) else [exported]
    if not 1 <= len(items) <= MOST_PANELS:
        raise InputError(f"A figure has 1 to {MOST_PANELS} panels, not {len(items):,}.")
    return [_subject(item, leave_out, title if len(items) == 1 else "") for item in items]


def retitled(source: Source, title: str) -> Source:
    if isinstance(source, Exhibit):
        return replace(source, figure=replace(source.figure, title=title))
    return source.replace(title=title)


def title_of(source: Source) -> str:
    return source.figure.title if isinstance(source, Exhibit) else str(source.title)


def _subject(item: object, leave_out: tuple[str, ...], title: str) -> Subject:
    if isinstance(item, Source):
        source = item if isinstance(item, Exhibit) else Scenario.like(item)
        return Subject(retitled(source, title) if title else source, leave_out)
    if not isinstance(item, Figure):
        raise InputError(
            "figure must be what figure(scenario) returns, or a list of those, not "
            f"{type(item).__name__}."
        )
    chart = replace(item, title=title or item.title)
    if not isinstance(chart.made_from, MadeFrom):
        return Subject(Exhibit(chart, reading=""), leave_out)
    return Subject(retitled(chart.made_from.scenario, chart.title), leave_out, chart)
