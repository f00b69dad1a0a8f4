"""Each kind of figure, drawn on a sheet with Matplotlib."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle

from .axes import drawable, fraction
from .description import BarChart, Figure, HeatMap, Line, LineChart, Region, Rule, StemChart
from .labels import place_labels, place_region_label
from .sheet import LEADING, Sheet
from .style import HEAT, HEAT_LEVELS, INK, MUTED, PAPER, SHADE, SHADE_OPACITY

_LABEL_SPACING = 1.12  # in ems


def draw(sheet: Sheet, figure: Figure) -> None:
    sheet.frame(figure)
    match figure:
        case LineChart():
            _line_chart(sheet, figure)
        case BarChart():
            _bar_chart(sheet, figure)
        case HeatMap():
            _heat_map(sheet, figure)
        case StemChart():
            _stem_chart(sheet, figure)


def _line_chart(sheet: Sheet, chart: LineChart) -> None:
    em, texts = sheet.em, [label.text for label in place_labels(chart, 0)]
    right = 3.2 * em + sheet.measure(*texts)
    axes = sheet.plot(chart.x, chart.y, right, 1.4 * em, rows=max(4, _LABEL_SPACING * len(texts)))
    width, height = axes.bbox.size
    if chart.region:
        _region(sheet, axes, chart, chart.region)
    _rule(sheet, axes, chart, chart.rule)
    for line in (*chart.ghosts, *chart.lines):
        y = drawable(line.y, chart.y.log)
        dot: dict[str, Any] = (
            {"marker": "o", "markersize": 0.5 * em}
            if chart.dotted or np.isfinite(y).sum() == 1
            else {}
        )
        axes.plot(drawable(line.x, chart.x.log), y, gid=line.id, **_stroke(line, em), **dot)
    # Each label has a sample of its dash, which tells curves that end together apart in grey.
    beside: dict[str, Any] = {
        "transform": axes.transAxes,
        "clip_on": False,
        "scalex": False,
        "scaley": False,
    }
    bend, start, end, text = (1 + ems * em / width for ems in (0.8, 0.95, 2.65, 2.9))
    for label in place_labels(chart, _LABEL_SPACING * em / height):
        colour, up = label.line.style.colour, label.height
        axes.plot([1, bend], [label.anchor, up], color=colour, linewidth=0.04 * em, **beside)
        axes.plot([start, end], [up, up], **_stroke(label.line, em), **beside)
        axes.text(
            text, up, label.text, color=colour, va="center_baseline", transform=axes.transAxes
        )


def _stroke(line: Line, em: float) -> dict[str, Any]:
    return {
        "color": line.style.colour,
        "alpha": line.opacity,
        "linewidth": 0.135 * em * line.style.weight,
        "linestyle": (0, line.style.dash) if line.style.dash else "-",
        "solid_capstyle": "butt",
    }


def _region(sheet: Sheet, axes: Axes, chart: LineChart, region: Region) -> None:
    floor, x = np.clip(region.y, *chart.y.range), drawable(region.x, chart.x.log)
    axes.fill_between(x, floor, chart.y.range[1], color=SHADE, alpha=SHADE_OPACITY, linewidth=0)
    width, height = axes.bbox.size
    for text in (region.label, region.label.split()[0]):
        room = (sheet.measure(text) + 0.4 * sheet.em) / width, 1.4 * sheet.em / height
        if (across := place_region_label(chart, *room)) is not None:
            up = 1 - 1.05 * sheet.em / height
            axes.text(across, up, text, color=SHADE, ha="center", transform=axes.transAxes)
            return


def _rule(sheet: Sheet, axes: Axes, chart: Figure, rule: Rule | None) -> None:
    if (
        rule is None
        or not -1e-9 <= (across := float(fraction(chart.x, np.array(rule.x)))) <= 1 + 1e-9
    ):
        return
    axes.axvline(rule.x, color=MUTED, linewidth=0.07 * sheet.em, zorder=0.9)
    half = sheet.measure(rule.label) / 2
    middle = min(max(across * axes.bbox.width, half), axes.bbox.width - half)
    sheet.write(axes.bbox.x0 + middle, axes.bbox.y1 + 0.4 * sheet.em, rule.label, ha="center")


def _bar_chart(sheet: Sheet, chart: BarChart) -> None:
    em = sheet.em
    _key(sheet, chart)
    left, right = sheet.measure(*chart.rows) + em, sheet.measure(*chart.totals) * 0.7 + 0.6 * em
    axes = sheet.plot(chart.x, left, right, 1.4 * em, rows=max(4, 1.15 * len(chart.rows)))
    rows, ends = np.arange(len(chart.rows)), np.zeros(len(chart.rows))
    for segment in chart.segments:
        axes.barh(rows, segment.values, 0.72, ends, color=segment.colour, linewidth=0)
        ends = ends + segment.values
    backing = {"facecolor": PAPER, "linewidth": 0, "pad": 0}
    for row, (text, end) in enumerate(zip(chart.totals, ends, strict=True)):
        offset: dict[str, Any] = {"xytext": (0.3 * em, 0), "textcoords": "offset points"}
        axes.annotate(text, (end, row), va="center_baseline", bbox=backing, **offset)
    axes.set_yticks(rows, chart.rows)
    axes.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    axes.grid(False, axis="y")
    axes.tick_params(axis="y", length=0)
    _rule(sheet, axes, chart, chart.rule)


def _key(sheet: Sheet, chart: BarChart) -> None:
    """In one row if it fits, and otherwise one row each."""
    em = sheet.em
    widths = [sheet.measure(segment.label) + 2.4 * em for segment in chart.segments]
    one_row = sum(widths) < sheet.width
    rows = 1 if one_row else len(widths)
    for i, segment in enumerate(chart.segments):
        x = (sheet.width - sum(widths) + em) / 2 + sum(widths[:i]) if one_row else em
        y = sheet.bottom + 0.25 * em + (0 if one_row else (rows - 1 - i) * LEADING * em)
        corner, side = (x / 72, y / 72), 0.8 * em / 72
        inches = sheet.canvas.dpi_scale_trans
        sheet.canvas.add_artist(
            Rectangle(corner, side, side, color=segment.colour, linewidth=0, transform=inches)
        )
        sheet.write(x + 1.2 * em, y, segment.label)
    sheet.bottom += (rows * LEADING + 0.2) * em


def _heat_map(sheet: Sheet, chart: HeatMap) -> None:
    em, scale = sheet.em, chart.colours
    texts = [text for _, text in scale.ticks]
    axes = sheet.plot(chart.x, chart.y, sheet.measure(*texts) + 4.2 * em, 0.6 * em, rows=7)
    axes.grid(False)
    colours = LinearSegmentedColormap.from_list("heat", HEAT)
    shares = np.clip(fraction(scale, chart.values), 0, 1)
    surface = axes.contourf(
        chart.xs, chart.ys, shares, np.linspace(0, 1, HEAT_LEVELS + 1), cmap=colours
    )
    surface.set(edgecolor="face", linewidth=0.2)  # or viewers show seams between the bands
    width, height = axes.bbox.size
    bar = sheet.canvas.colorbar(
        surface, cax=axes.inset_axes((1 + 0.8 * em / width, 0, 0.9 * em / width, 1))
    )
    bar.set_ticks(
        fraction(scale, np.array([value for value, _ in scale.ticks])).tolist(), labels=texts
    )
    bar.ax.tick_params(color=MUTED, width=0.07 * em, length=0.3 * em, pad=0.2 * em)
    bar.ax.spines["outline"].set_visible(False)
    sheet.write(
        sheet.width - 0.3 * em,
        axes.bbox.y0 + height / 2,
        scale.label,
        rotation=90,
        ha="right",
        va="center",
    )
    _marks(sheet, axes, chart)


def _marks(sheet: Sheet, axes: Axes, chart: HeatMap) -> None:
    """The higher mark's label goes above it and the other's below, so that they cannot meet."""
    em, (width, height) = sheet.em, axes.bbox.size
    highest = max(chart.marks, key=lambda mark: mark.y, default=None)
    for mark in chart.marks:
        symbol, size = ("*", 1.4 * em) if mark.starred else ("o", 0.7 * em)
        axes.plot(
            mark.x,
            mark.y,
            symbol,
            markersize=size,
            color="black",
            mec="white",
            mew=0.06 * em,
            clip_on=False,
            zorder=4,
        )
        lines = sheet.wrapped(mark.label, width - em)
        half, reach = sheet.measure(*lines) / 2 + 0.4 * em, (0.5 + LEADING / 2 * len(lines)) * em
        across = float(fraction(chart.x, np.array(mark.x))) * width
        up = float(fraction(chart.y, np.array(mark.y))) * height
        above = min(up + reach + em, height - reach)
        if mark is highest and above - up > reach:
            up = above
        else:  # near the top, both labels go below their marks, one under the other
            crowded = (
                mark is not highest
                and highest is not None
                and fraction(chart.y, np.array(highest.y)) > 0.7
            )
            up = max(up - reach - em - (2.6 * em if crowded else 0), reach)
        axes.annotate(
            "\n".join(lines), (mark.x, mark.y), (min(max(across, half), width - half), up),
            textcoords="axes points", ha="center", va="center", color="black",
            annotation_clip=False,
            bbox={"facecolor": "white", "linewidth": 0, "pad": 0.15 * em},
            arrowprops={"arrowstyle": "-", "linewidth": 0.06 * em},
        )  # fmt: skip


def _stem_chart(sheet: Sheet, chart: StemChart) -> None:
    axes = sheet.plot(chart.x, chart.y, sheet.em, 0.6 * sheet.em)
    axes.vlines(chart.xs, 0, chart.ys, color=INK, linewidth=0.12 * sheet.em)
    size = (0.55 if len(chart.xs) <= 25 else 0.25) * sheet.em
    axes.plot(chart.xs, chart.ys, "o", color=INK, markersize=size, clip_on=False)
