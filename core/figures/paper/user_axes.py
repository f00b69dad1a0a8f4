"""A chart in Axes that the user has made. Their rcParams decide its type, frame and grid."""

from dataclasses import dataclass, field

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import NullFormatter
from matplotlib.transforms import Bbox

from ...support.errors import InputError
from ..description import Axis, CellMap, Drawing, Figure, LineChart
from ..style import on_dark
from . import draw_plot
from .fonts import SANS
from .lines import legend_lines
from .panel import Panel
from .strokes import symbol_look


@dataclass
class _AxesPanel(Panel):
    """Its labels are the Axes' own, so that the user can change them and layouts make room."""

    axes: Axes = field(kw_only=True)
    notes: list[str] = field(default_factory=list)

    @property
    def pen(self) -> float:
        return float(matplotlib.rcParams["lines.linewidth"])

    @property
    def width(self) -> float:
        return float(self.extent(self.axes).width)

    @property
    def height(self) -> float:
        return float(self.extent(self.axes).height)

    def extent(self, axes: Axes) -> Bbox:
        points = 72 / self.canvas.dpi
        return Bbox.from_bounds(0, 0, points * axes.bbox.width, points * axes.bbox.height)

    def reach(self, axes: Axes) -> tuple[float, float]:
        return -np.inf, np.inf

    def _font(self, scale: float, bold: bool) -> FontProperties:
        font = super()._font(scale, bold)
        font.set_family([*font.get_family(), SANS.name])  # as `_as_written` does
        return font

    def footnote(self, text: str) -> None:
        self.notes += self.wrapped(text, self.width, scale=0.85)

    def plot(self, x: Axis, y: Axis | float, right: float, top: float, rows: float = 4) -> Axes:
        self._x_axis(self.axes, x, 0.85 * self.width)  # a layout may yet narrow the Axes
        self.axes.set_xlabel(x.label)
        if isinstance(y, Axis):
            self._y_axis(self.axes, y, self._y_ticks(y, self.height))
            self.axes.set_ylabel("\n".join(self.wrapped(y.label, max(self.height, 12 * self.em))))
        for axis in (self.axes.xaxis, self.axes.yaxis):
            axis.set_minor_formatter(NullFormatter())
        return self.axes

    def bare_plot(self, x: Axis, y: Axis) -> tuple[Axes, float]:
        self.axes.set_axis_off()
        across, up = x.range[1] - x.range[0], y.range[1] - y.range[0]
        self.axes.set(box_aspect=up / across, anchor="N")  # the legend goes below
        return self.axes, min(self.width / across, self.height / up)


def draw_into(given: Axes | None, chart: Figure, math: bool) -> Axes:
    """Without Axes, it makes a pyplot figure that has room for a legend beside the plot."""
    axes = _new_axes() if given is None else given
    if not isinstance(axes, Axes):
        raise InputError(f"ax must be one Matplotlib Axes, not {type(axes).__name__}.", "ax")
    em = float(matplotlib.rcParams["font.size"])
    panel = _AxesPanel(axes.figure, em, math=math, has_legend=True, axes=axes)
    earlier_lines = set(axes.lines)
    earlier_texts = {text: text.get_text() for text in axes.findobj(Text)}
    draw_plot(panel, chart)
    if chart.title:  # clear of a rule's label
        axes.set_title(chart.title, pad=1.9 * em if getattr(chart, "rule", None) else None)
    curves = legend_lines(chart) if isinstance(chart, LineChart) else []
    named = {line.id: line.label for line in curves}
    for entry in chart.key:
        if named:  # in the legend of the curves, it would double its size and hide them
            panel.footnote(f"{entry.symbol} {entry.label}")
            continue
        look = symbol_look(entry.symbol, entry.colour, em)
        axes.add_line(Line2D([], [], label=entry.label, **look))
    is_dark = sum(to_rgb(axes.get_facecolor())) < 1
    for line in (line for line in axes.lines if line not in earlier_lines):
        line.set_label(named.get(str(line.get_gid()), line.get_label()))
        if is_dark:
            line.set_color(on_dark(to_hex(line.get_color()).upper()))
    if named or chart.key:
        _legend(axes, chart, has_room=given is None)
    panel.footnote(chart.note)
    if panel.notes:
        axes.annotate(
            "\n".join(panel.notes), (0.5, 0), (0, -0.4 * em),
            xycoords=axes.xaxis.label if axes.axison else axes.get_legend() or "axes fraction",
            textcoords="offset points", ha="center", va="top", size=0.85 * em,
        )  # fmt: skip
    for text in axes.findobj(Text):
        if text.get_text() != earlier_texts.get(text, ""):
            _as_written(panel, text)
    return axes


def _legend(axes: Axes, chart: Figure, has_room: bool) -> None:
    """Inside the Axes, where the rcParams put it, unless it would hide what fills them."""
    size = "small" if matplotlib.rcParams["legend.fontsize"] == "medium" else None
    if isinstance(chart, Drawing):
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False, fontsize=size)
    elif has_room or isinstance(chart, CellMap):
        axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5), frameon=False, fontsize=size)
    else:
        axes.legend(fontsize=size)


def _new_axes() -> Axes:
    from matplotlib import pyplot  # which picks a backend, and so is left alone unless needed

    return pyplot.figure(layout="constrained").add_subplot()


def _as_written(panel: Panel, text: Text) -> None:
    """Keeps the user's rcParams from reading a label as markup, or from losing its characters."""
    words = text.get_text()
    if "$" in words:
        text.set_parse_math(panel.math)
        panel.measure(*words.splitlines())  # which names a mistake in a formula
    text.set_usetex(False)
    known = get_font(findfont(text.get_fontproperties())).get_charmap()
    if any(ord(character) not in known for character in words.replace("\n", "")):
        text.set_fontfamily([*text.get_fontfamily(), SANS.name])
