"""Several charts as lettered panels, with one legend and the labels that they share."""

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
_SCRAP_HEIGHT = 100  # of a row, in ems: more than any chart needs


def draw_grid(
    page: Panel, charts: Sequence[Figure], columns: int, title: str, fits_height: bool
) -> None:
    """With `fits_height`, the page becomes as high as the panels need."""
    rows = math.ceil(len(charts) / columns)
    # A first drawing, on scrap paper, finds the margins that line the plots up.
    height = rows * _SCRAP_HEIGHT * page.em
    scrap = replace(page, canvas=Canvas((page.width / 72, height / 72), dpi=72))
    tried = _drawn(scrap, charts, columns, title, [Margins()] * len(charts))
    aligned = []
    for place in range(len(tried)):
        row, column = tried[place - place % columns :][:columns], tried[place % columns :: columns]
        left = max(panel.margins.left for panel in column)
        _, bottom, top = np.max([panel.margins for panel in row], axis=0).tolist()
        aligned.append(Margins(left, bottom, top))

    def page_height(plot: Callable[[Panel], float]) -> float:
        cells = zip(tried, aligned, strict=True)
        cell = max(around.bottom + plot(panel) + around.top for panel, around in cells)
        return scrap.top + rows * cell + scrap.bottom

    if fits_height:
        usual = min(max(0.62 * tried[0].width, 11 * page.em), 18 * page.em)
        points = page_height(lambda panel: max(usual, panel.least_height + 1, panel.natural_height))
        assert isinstance(page.canvas, Canvas)
        page.canvas.set_figheight(math.ceil(10 * points / 72) / 10)
    elif page.height < (least := page_height(lambda panel: panel.least_height)):
        raise TooSmall("high", least)
    _drawn(page, charts, columns, title, aligned)


def _drawn(
    page: Panel, charts: Sequence[Figure], columns: int, title: str, least: Sequence[Margins]
) -> list[Panel]:
    page.top = page.bottom = 0.3 * page.em
    page.heading(title)
    notes = [chart.note for chart in charts]
    apart = " ".join(lettered(place, note) for place, note in enumerate(notes) if note)
    page.footnote(_common(notes) or apart)
    page.key(_merged(charts, [list(chart.key) for chart in charts]))
    curves = [legend_lines(x) if isinstance(x, LineChart) else [] for x in charts]
    page.key(_merged(charts, curves))
    x_labels, y_labels = ([_label(chart, axis) for chart in charts] for axis in "xy")
    left = _shared_labels(page, _common(x_labels), _common(y_labels))
    bare = []
    for place, chart in enumerate(charts):
        below = x_labels[place + columns : place + columns + 1]
        if _common(x_labels) or below == [x_labels[place]]:
            chart = _unlabelled(chart, "x")
        if _common(y_labels) or (place % columns and y_labels[place - 1] == y_labels[place]):
            chart = _unlabelled(chart, "y")
        bare.append(chart)
    return _cells(page, bare, columns, left, least)


def _cells(
    page: Panel, charts: Sequence[Figure], columns: int, left: float, least: Sequence[Margins]
) -> list[Panel]:
    """Draws each chart into its share of what the page has left."""
    rows = math.ceil(len(charts) / columns)
    width, height = (page.width - left) / columns, (page.height - page.top - page.bottom) / rows
    panels = []
    for place, chart in enumerate(charts):
        row, column = divmod(place, columns)
        x, y = left + column * width, page.bottom + (rows - 1 - row) * height
        region = (x / page.width, y / page.height, width / page.width, height / page.height)
        panel = Panel(
            page.canvas, page.em, region, top=0.3 * page.em * bool(row), math=page.math,
            has_legend=True, margins=least[place],
        )  # fmt: skip
        panel.heading(lettered(place, chart.title), centred=False)
        try:
            draw_plot(panel, chart)
        except TooSmall as error:  # it speaks of one panel, and the user sizes the page
            if error.way == "high":
                raise TooSmall("high", page.height + rows * (error.points - height)) from None
            raise TooSmall("wide", page.width + columns * (error.points - width)) from None
        panels.append(panel)
    return panels


def _shared_labels(page: Panel, x: str, y: str) -> float:
    """Writes each once, and gives the room that the y label takes."""
    em = page.em
    page.bottom += 0.4 * em
    for line in reversed(page.wrapped(x, page.width - em)):
        page.write(page.width / 2 + em, page.bottom + 0.3 * em, line, ha="center")
        page.bottom += LEADING * em
    room = page.height - page.top - page.bottom
    lines = page.wrapped(y, max(room, 10 * em))
    style = {"rotation": 90, "ha": "left", "va": "center", "ma": "center"}
    page.write(0.35 * em, page.bottom + room / 2, "\n".join(lines), **style)
    return (0.2 + LEADING * len(lines)) * em if lines else 0.0


def _merged(charts: Sequence[Figure], by_panel: Sequence[Sequence[Entry]]) -> list[Entry]:
    """Each entry once. Where one look has several meanings, each names its panels."""
    first: dict[tuple[Hashable, str, Hashable], Entry] = {}
    places: dict[tuple[Hashable, str, Hashable], list[str]] = {}
    for place, (chart, entries) in enumerate(zip(charts, by_panel, strict=True)):
        for entry in entries:
            meaning = tuple(x for name, x in chart.definitions.items() if name in entry.label)
            key = _look(entry), entry.label, meaning
            first.setdefault(key, entry)
            places.setdefault(key, []).append(letter(place).strip("()"))

    def named(look: Hashable, label: str, meaning: Hashable) -> str:
        rivals = [places[key] for key in places if key[0] == look]
        own = places[look, label, meaning]
        return label if all(x == own for x in rivals) else f"{label} ({', '.join(own)})"

    return [replace(entry, label=named(*key)) for key, entry in first.items()]


def _look(entry: Line | KeyEntry) -> Hashable:
    """What a reader tells entries apart by. A line's weight is too little."""
    if isinstance(entry, Line):
        return replace(entry.style, weight=1)
    return entry.symbol, entry.colour


def _common(texts: Sequence[str]) -> str:
    return texts[0] if len(set(texts)) == 1 else ""


def _label(chart: Figure, axis: str) -> str:
    has_axis = hasattr(chart, axis) and not isinstance(chart, Drawing)
    return getattr(chart, axis).label if has_axis else ""


def _unlabelled(chart: Figure, axis: str) -> Figure:
    if not _label(chart, axis):
        return chart
    return replace(chart, **{axis: replace(getattr(chart, axis), label="")})
