"""Draw several charts on one page, as lettered panels in a grid.

The panels share one legend, and an axis label or a note that they have in common is written once.
The page is itself a `Panel`, which covers the whole Matplotlib figure (the "canvas"). Its `top` and
`bottom` grow as titles and legends take room. Lengths are in points, of which an inch has 72, and
`em` is the size of the type.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from matplotlib.figure import Figure as Canvas

from ..description import Drawing, Figure, KeyEntry, Line, LineChart
from ..print_options import letter, lettered
from . import draw_plot
from .lines import legend_lines
from .panel import LEADING, Margins, Panel, TooSmall

Entry = TypeVar("Entry", Line, KeyEntry)
_SCRAP_HEIGHT = 100  # A row of the trial drawing is this many ems high, more than any chart needs.


def draw_grid(
    page: Panel, charts: Sequence[Figure], columns: int, title: str, fits_height: bool
) -> None:
    """Draw the charts in rows of `columns` panels, with their plots lined up.

    With `fits_height`, the page becomes as high as the panels need. Otherwise it keeps its height.

    Raises:
        TooSmall: If the text leaves some plot too little room.
    """
    rows = math.ceil(len(charts) / columns)
    # A first drawing, on scrap paper, finds the margins that line the plots up.
    height = rows * _SCRAP_HEIGHT * page.em
    scrap = replace(page, canvas=Canvas((page.width / 72, height / 72), dpi=72))
    trial_panels = _draw_page(scrap, charts, columns, title, [Margins()] * len(charts))
    aligned = []
    for place in range(len(trial_panels)):
        row, column = (
            trial_panels[place - place % columns :][:columns],
            trial_panels[place % columns :: columns],
        )
        left = max(panel.margins.left for panel in column)
        _, bottom, top = np.max([panel.margins for panel in row], axis=0).tolist()
        aligned.append(Margins(left, bottom, top))

    def page_height(plot: Callable[[Panel], float]) -> float:
        cells = zip(trial_panels, aligned, strict=True)
        cell = max(margins.bottom + plot(panel) + margins.top for panel, margins in cells)
        return scrap.top + rows * cell + scrap.bottom

    if fits_height:
        usual = min(max(0.62 * trial_panels[0].width, 11 * page.em), 18 * page.em)
        points = page_height(lambda panel: max(usual, panel.least_height + 1, panel.natural_height))
        assert isinstance(page.canvas, Canvas)
        page.canvas.set_figheight(math.ceil(10 * points / 72) / 10)
    elif page.height < (least := page_height(lambda panel: panel.least_height)):
        raise TooSmall("high", least)
    _draw_page(page, charts, columns, title, aligned)


def _draw_page(
    page: Panel,
    charts: Sequence[Figure],
    columns: int,
    title: str,
    least_margins: Sequence[Margins],
) -> list[Panel]:
    """Draw the page's title, notes and legends, and then the charts. Return the charts' panels.

    A chart loses an axis label that all charts share, or that its neighbour below or to the left
    repeats. `least_margins` has the smallest margins that each chart's plot may have.
    """
    page.top = page.bottom = 0.3 * page.em
    page.heading(title)
    notes = [chart.note for chart in charts]
    lettered_notes = " ".join(lettered(place, note) for place, note in enumerate(notes) if note)
    page.footnote(_common(notes) or lettered_notes)
    page.key(_merged_legend(charts, [list(chart.key) for chart in charts]))
    curves = [legend_lines(x) if isinstance(x, LineChart) else [] for x in charts]
    page.key(_merged_legend(charts, curves))
    x_labels, y_labels = ([_axis_label(chart, axis) for chart in charts] for axis in "xy")
    left = _write_shared_labels(page, _common(x_labels), _common(y_labels))
    stripped_charts = []
    for place, chart in enumerate(charts):
        below = x_labels[place + columns : place + columns + 1]
        if _common(x_labels) or below == [x_labels[place]]:
            chart = _unlabelled(chart, "x")
        if _common(y_labels) or (place % columns and y_labels[place - 1] == y_labels[place]):
            chart = _unlabelled(chart, "y")
        stripped_charts.append(chart)
    return _draw_cells(page, stripped_charts, columns, left, least_margins)


def _draw_cells(
    page: Panel,
    charts: Sequence[Figure],
    columns: int,
    left: float,
    least_margins: Sequence[Margins],
) -> list[Panel]:
    """Draw each chart into an equal share of the page's free room, and return their panels.

    `left` is the room that the shared y label has taken.
    """
    rows = math.ceil(len(charts) / columns)
    width, height = (page.width - left) / columns, (page.height - page.top - page.bottom) / rows
    panels = []
    for place, chart in enumerate(charts):
        row, column = divmod(place, columns)
        x, y = left + column * width, page.bottom + (rows - 1 - row) * height
        region = (x / page.width, y / page.height, width / page.width, height / page.height)
        panel = Panel(
            page.canvas, page.em, region, top=0.3 * page.em if row else 0.0,
            math=page.math, has_legend=True, margins=least_margins[place],
        )  # fmt: skip
        panel.heading(lettered(place, chart.title), centred=False)
        try:
            draw_plot(panel, chart)
        except TooSmall as error:  # The user sizes the page, so the message must speak of that.
            if error.direction == "high":
                raise TooSmall("high", page.height + rows * (error.points - height)) from None
            raise TooSmall("wide", page.width + columns * (error.points - width)) from None
        panels.append(panel)
    return panels


def _write_shared_labels(page: Panel, x_label: str, y_label: str) -> float:
    """Write the axis labels that all panels share, and return the width that the y label takes."""
    em = page.em
    page.bottom += 0.4 * em
    for line in reversed(page.wrapped(x_label, page.width - em)):
        page.write(page.width / 2 + em, page.bottom + 0.3 * em, line, ha="center")
        page.bottom += LEADING * em
    room = page.height - page.top - page.bottom
    lines = page.wrapped(y_label, max(room, 10 * em))
    style = {"rotation": 90, "ha": "left", "va": "center", "ma": "center"}
    page.write(0.35 * em, page.bottom + room / 2, "\n".join(lines), **style)
    return (0.2 + LEADING * len(lines)) * em if lines else 0.0


def _merged_legend(charts: Sequence[Figure], by_panel: Sequence[Sequence[Entry]]) -> list[Entry]:
    """Return the entries of all panels' legends, with each one listed once.

    If one appearance stands for different things in different panels, each of those labels gains
    its panels' letters, as in "kl (a, c)". Equal labels still differ in meaning if their charts
    define them differently, as with two formulas that the user typed.
    """
    first: dict[tuple[Hashable, str, Hashable], Entry] = {}
    letters: dict[tuple[Hashable, str, Hashable], list[str]] = {}
    for place, (chart, entries) in enumerate(zip(charts, by_panel, strict=True)):
        for entry in entries:
            meaning = tuple(x for name, x in chart.definitions.items() if name in entry.label)
            key = _appearance(entry), entry.label, meaning
            first.setdefault(key, entry)
            letters.setdefault(key, []).append(letter(place).strip("()"))

    def full_label(appearance: Hashable, label: str, meaning: Hashable) -> str:
        rivals = [letters[key] for key in letters if key[0] == appearance]
        its_letters = letters[appearance, label, meaning]
        return (
            label
            if all(x == its_letters for x in rivals)
            else f"{label} ({', '.join(its_letters)})"
        )

    return [replace(entry, label=full_label(*key)) for key, entry in first.items()]


def _appearance(entry: Line | KeyEntry) -> Hashable:
    """Return what a reader tells legend entries apart by. A line's width alone is not enough."""
    if isinstance(entry, Line):
        return replace(entry.style, weight=1)
    return entry.symbol, entry.colour


def _common(texts: Sequence[str]) -> str:
    """Return the text if all of these are the same, and otherwise an empty string."""
    return texts[0] if len(set(texts)) == 1 else ""


def _axis_label(chart: Figure, axis: str) -> str:
    """Return the label of a chart's "x" or "y" axis, which is empty if it shows no such axis."""
    has_axis = hasattr(chart, axis) and not isinstance(chart, Drawing)
    return getattr(chart, axis).label if has_axis else ""


def _unlabelled(chart: Figure, axis: str) -> Figure:
    """Return a chart without the label of its "x" or "y" axis."""
    if not _axis_label(chart, axis):
        return chart
    return replace(chart, **{axis: replace(getattr(chart, axis), label="")})
