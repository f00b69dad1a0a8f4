"""All that pages and exports need to know about one figure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ..figures.description import Figure
from ..scenario import Scenario
from ..workload import Job

Rows = list[dict[str, str]]  # a table as text: one dictionary a row, by column heading


@dataclass(frozen=True, kw_only=True)
class View:
    """Its texts are plain sentences of ours. They hold no user's text."""

    draw: Callable[[Scenario], Figure]
    reading: Callable[[Scenario], str]  # the line under it, read off the numbers
    subject: Callable[[Scenario], str]  # what it shows, to open its exported caption
    # What a reader could misread. The second argument is the drawn figure.
    notes: Callable[[Scenario, Any], list[str]] = lambda scenario, figure: []
    rows: Callable[[Scenario], Rows] = lambda scenario: []  # shown below it, and as LaTeX
    needs: Callable[[Scenario], Iterable[Job]] = lambda scenario: ()  # its slow, cached terms
    # The parameters that its caption states. None stands for all of the setting.
    stated: tuple[str, ...] | Callable[[Scenario], tuple[str, ...]] | None = None
    # The catalogue's bounds in it, where its lines or rows do not carry their ids.
    bounds: Callable[[Scenario], Iterable[str]] | None = None
    guaranteed: bool = True  # whether its caption says what those bounds promise
    question: str = ""  # where it is not the page's
    # What it is presented with, where the page's first two sliders would not serve.
    controls: Callable[[Scenario], tuple[str, ...]] | None = None
    sweeps: bool = False  # whether it follows `sweep`, `ghosts` and `drag`
