"""A region of a Matplotlib figure that holds one chart, with margins measured from its text.

The vertical line that several kinds of figure have.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import is_math_text
from matplotlib.figure import Figure as Canvas
from matplotlib.figure import SubFigure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import TextToPath
from matplotlib.transforms import Bbox

from ...support.errors import InputError
from ..axes import fraction, ticks_of
from ..description import Axis, Chart, Figure, KeyEntry, Line, Rule, Ticks
from ..style import GRID, INK, MUTED
from .formulas import FORMULA, check_formula
from .strokes import line_look

LEADING = 1.25
_MEASURE = TextToPath()
_SAMPLE = 2.4  # the length of a curve's sample in a key, in ems


class TooSmall(InputError):
    """The text leaves the plot no room. Another layout may do."""

    def __init__(self, way: str, points: float) -> None:
        super().__init__(
            f"size is too small for this figure's text. Make it at least {points / 72 + 0.05:.1f} "
            f"inches {way}, or show fewer bounds or a shorter title.",
            "size",
        )
        self.way, self.points = way, points


class Margins(NamedTuple):
    """Between a panel's edges and its plot."""

    left: float = 0.0
    bottom: float = 0.0
    top: float = 0.0


@dataclass
class Panel:
    """Lengths are in points, from its lower left. `top` and `bottom` are the margins so far."""

    canvas: Canvas | SubFigure
    em: float  # the size of its type
    # Left, bottom, width and height, as shares of the canvas, like `Axes.get_position().bounds`.
    region: tuple[float, float, float, float] = (0, 0, 1, 1)
    top: float = 0.0
    bottom: float = 0.0
    math: bool = False  # whether text between $ signs is typeset
    has_legend: bool = False  # whether one elsewhere names its curves
    # The least that its plot may have. Once there is a plot, those that it has.
    margins: Margins = Margins()  # noqa: RUF009
    least_height: float = 0.0  # of its plot, once it has one
    natural_height: float = 0.0  # of a plot whose shape is fixed, at the panel's whole width

    @property
    def pen(self) -> float:
        """The width of a usual curve."""
        return 0.135 * self.em

    @property
    def width(self) -> float:
        return float(self.region[2] * self.canvas.bbox.width * (72 / self.canvas.dpi))

    @property
    def height(self) -> float:
        return float(self.region[3] * self.canvas.bbox.height * (72 / self.canvas.dpi))

    def extent(self, axes: Axes) -> Bbox:
        """Where these axes lie in the panel."""
        corner = self.canvas.transSubfigure.transform(self.region[:2])
        return Bbox((axes.bbox.get_points() - corner) * (72 / self.canvas.dpi))

    def reach(self, axes: Axes) -> tuple[float, float]:
        """How far a label can go to the left and right, measured from the left of these axes."""
        left = self.extent(axes).x0
        return -left, self.width - left

    def _add_axes(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """The arguments are shares of the panel."""
        x, y, across, up = self.region
        box = (x + across * left, y + up * bottom, across * width, up * height)
        return self.canvas.add_axes(box)

    def measure(self, *texts: str, bold: bool = False, scale: float = 1.0) -> float:
        """The width of the widest of these texts."""
        font = self._font(scale, bold)
        return max((self._size(text, font)[0] for text in texts), default=0.0)

    def _font(self, scale: float, bold: bool) -> FontProperties:
        return FontProperties(size=scale * self.em, weight="bold" if bold else "normal")

    def _size(self, text: str, font: FontProperties) -> tuple[float, float, float]:
        if is_math := self.math and is_math_text(text):
            check_formula(text)
        return _MEASURE.get_text_width_height_descent(text, font, is_math)

    def wrapped(self, text: str, width: float, bold: bool = False, scale: float = 1.0) -> list[str]:
        lines: list[str] = []
        while text:
            formulas = [match.span() for match in FORMULA.finditer(text) if self.math]
            cuts = [k for k in range(1, len(text)) if not any(a < k < b for a, b in formulas)]
            spaces = [k for k in cuts if text[k] == " "]
            in_first_word = [k for k in cuts if not spaces or k < spaces[0]]
            for end in (len(text), *reversed(spaces), *reversed(in_first_word)):
                if self.measure(text[:end], bold=bold, scale=scale) <= width:
                    break
            lines.append(text[:end])
            text = text[end:].lstrip()
        return lines

    def write(self, x: float, y: float, text: str, **style: object) -> None:
        left, bottom, across, up = self.region
        self.canvas.text(left + across * x / self.width, bottom + up * y / self.height, text, style)

    def frame(self, chart: Chart) -> None:
        """Set the title, the note and the key, and take their room."""
        self.top = self.bottom = 0.3 * self.em
        self.heading(chart.title)
        self.footnote(chart.note)
        self.key(chart.key)

    def heading(self, text: str, centred: bool = True) -> None:
        scale, x, side = (1.1, self.width / 2, "center") if centred else (1, 0.35 * self.em, "left")
        font = self._font(scale, bold=True)
        for line in self.wrapped(text, self.width - self.em, bold=True, scale=scale):
            _, height, depth = self._size(line, font)  # a fraction is higher than a line of words
            self.top += max(height - depth + 0.15 * self.em, (scale * LEADING - 0.35) * self.em)
            self.write(
                x, self.height - self.top, line, ha=side, weight="bold", size=scale * self.em
            )
            self.top += max(depth, 0.35 * self.em)

    def footnote(self, text: str) -> None:
        for line in reversed(self.wrapped(text, self.width - self.em)):
            self.write(self.em / 2, self.bottom + 0.25 * self.em, line, color=MUTED)
            self.bottom += LEADING * self.em

    def key(self, entries: Sequence[KeyEntry | Line]) -> None:
        """Centred rows of samples and their labels, as even in length as they can be."""
        em = self.em
        samples = [(_SAMPLE if isinstance(entry, Line) else 0.8) * em for entry in entries]
        widths = [
            self.measure(x.label) + at + 1.4 * em for x, at in zip(entries, samples, strict=True)
        ]
        for entry, width in zip(entries, widths, strict=True):
            if isinstance(entry, Line) and width > self.width + em:
                raise TooSmall("wide", width)
        fewest = len(_rows(widths, self.width))
        narrowed = (_rows(widths, share * self.width) for share in np.linspace(0.5, 1, 11))
        for row in reversed(next(rows for rows in narrowed if len(rows) == fewest)):
            x, y = (self.width - sum(widths[k] for k in row) + em) / 2, self.bottom + 0.25 * em
            for k in row:
                if isinstance(entry := entries[k], Line):
                    self._sample(entry, x, y + 0.3 * em)
                else:
                    self.write(x + 0.45 * em, y, entry.symbol, color=entry.colour, ha="center")
                self.write(x + samples[k] + 0.4 * em, y, entry.label)
                x += widths[k]
            self.bottom += (LEADING + 0.1) * em

    def _sample(self, line: Line, x: float, y: float) -> None:
        left, bottom, across, up = self.region
        xs = left + across * np.linspace(x, x + _SAMPLE * self.em, 3) / self.width
        sample = Line2D(xs, [bottom + up * y / self.height] * 3)
        sample.update(line_look(line, self.em, self.pen) | {"markevery": [1]})
        self.canvas.add_artist(sample)

    def plot(self, x: Axis, y: Axis | float, right: float, top: float, rows: float = 4) -> Axes:
        """Axes inside the margins, `rows` lines of text high at least. A number for `y` is the
        room that the caller needs on the left."""
        bottom = max(self.bottom + (3.1 if x.label else 1.7) * self.em, self.margins.bottom)
        top = max(self.top + top, self.margins.top)
        height = self.height - top - bottom
        self.least_height = rows * self.em
        if height < rows * self.em:
            raise TooSmall("high", self.height + rows * self.em - height)
        if isinstance(y, Axis):
            y_ticks = self._y_ticks(y, height)
            overhang = min(top - self.top + 0.3 * self.em, bottom)  # short of the title
            y_label = self.wrapped(y.label, height + 2 * overhang - self.em)
            beside = (1.3 + LEADING * len(y_label) if y_label else 1) * self.em
            needed = self.measure(*(text for _, text in y_ticks)) + beside
            left = max(needed, self.margins.left)
            self.margins = Margins(left, bottom, top)
        else:
            left, self.margins = y, Margins(0, bottom, top)
        width = self.width - left - right
        if width < 6 * self.em:
            raise TooSmall("wide", self.width + 6 * self.em - width)
        box = (left / self.width, bottom / self.height, width / self.width, height / self.height)
        axes = self._add_axes(*box)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set(color=MUTED, linewidth=0.07 * self.em)
        axes.tick_params(color=MUTED, width=0.07 * self.em, length=0.3 * self.em, pad=0.3 * self.em)
        axes.set_axisbelow(True)
        axes.grid(color=GRID, linewidth=0.06 * self.em)
        self._x_axis(axes, x, width)
        self._x_label(x.label, left + width / 2, bottom - 2.8 * self.em)
        if isinstance(y, Axis):
            self._y_axis(axes, y, y_ticks)
            style = {"rotation": 90, "ha": "left", "va": "center", "ma": "center"}
            self.write(
                left - needed + 0.35 * self.em, bottom + height / 2, "\n".join(y_label), **style
            )
        axes.minorticks_off()
        return axes

    def bare_plot(self, x: Axis, y: Axis) -> tuple[Axes, float]:
        """The largest frame that keeps both ranges at one scale, and the points in their unit."""
        across, up = x.range[1] - x.range[0], y.range[1] - y.range[0]
        room = self.height - self.top - self.bottom
        if room < 4 * self.em:
            raise TooSmall("high", self.height + 4 * self.em - room)
        unit = min((self.width - 0.6 * self.em) / across, room / up)
        self.margins = Margins(0, self.bottom, self.top)
        self.least_height, self.natural_height = 4 * self.em, min(unit * up, 1.2 * self.width)
        width, height = unit * across / self.width, unit * up / self.height
        bottom = (self.bottom + room / 2) / self.height - height / 2
        axes = self._add_axes((1 - width) / 2, bottom, width, height)
        axes.set_axis_off()
        return axes, unit

    def _y_ticks(self, y: Axis, height: float) -> Ticks:
        return ticks_of(y, max(3, min(9, int(height / (1.9 * self.em)))), across=False)

    def _y_axis(self, axes: Axes, y: Axis, ticks: Ticks) -> None:
        axes.set(yscale="log" if y.log else "linear", ylim=y.range)
        axes.set_yticks([value for value, _ in ticks], [text for _, text in ticks])
        axes.set_ylim(y.range)

    def _x_axis(self, axes: Axes, x: Axis, width: float) -> None:
        for most in range(10, 1, -1):
            ticks = ticks_of(x, most)
            if len(ticks) * (self.measure(*(text for _, text in ticks)) + 0.7 * self.em) < width:
                break
        axes.set(xscale="log" if x.log else "linear")
        axes.set_xticks([value for value, _ in ticks], [text for _, text in ticks])
        axes.set_xlim(x.range)

    def _x_label(self, text: str, middle: float, y: float) -> None:
        half = self.measure(text) / 2 + 0.2 * self.em
        if 2 * half > self.width:
            raise TooSmall("wide", 2 * half)
        self.write(min(max(middle, half), self.width - half), y, text, ha="center", color=INK)


def _rows(widths: Sequence[float], room: float) -> list[list[int]]:
    """The places of the widths that go in each row."""
    rows: list[list[int]] = []
    for place, width in enumerate(widths):
        if not rows or width + sum(widths[k] for k in rows[-1]) > room:
            rows.append([])
        rows[-1].append(place)
    return rows


def draw_rule(
    panel: Panel, axes: Axes, chart: Figure, rule: Rule | None, side: int = 0, dashed: bool = False
) -> None:
    """Its label is above it, or with a `side` of −1 or 1 to its left or right."""
    if (
        rule is None
        or not -1e-9 <= (across := float(fraction(chart.x, np.array(rule.x)))) <= 1 + 1e-9
    ):
        return
    dashes = "--" if dashed else "-"
    axes.axvline(rule.x, color=MUTED, linewidth=0.07 * panel.em, linestyle=dashes, zorder=0.9)
    half, box = panel.measure(rule.label) / 2, panel.extent(axes)
    middle = across * box.width + side * (half + 0.2 * panel.em)
    first, last = panel.reach(axes) if side else (0, box.width)
    middle = min(max(middle, first + half), last - half)
    axes.annotate(
        rule.label, (middle / box.width, 1), (0, 0.4 * panel.em), xycoords="axes fraction",
        textcoords="offset points", ha="center", annotation_clip=False,
    )  # fmt: skip
