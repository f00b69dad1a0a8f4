"""What a figure shows, with nothing about how it is drawn. All text is plain text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..arrays import Floats
from .style import Style

Ticks = tuple[tuple[float, str], ...]


@dataclass(frozen=True)
class Axis:
    label: str
    range: tuple[float, float]
    log: bool = False
    ticks: Ticks = ()  # empty: the renderer chooses
    name: str = ""  # its column in exported data


@dataclass(frozen=True)
class Line:
    """NaN leaves a gap. So does 0 on a log axis."""

    id: str
    label: str
    x: Floats
    y: Floats
    style: Style
    opacity: float = 1.0


@dataclass(frozen=True)
class Region:
    """Everything above a line is shaded."""

    label: str
    x: Floats
    y: Floats


@dataclass(frozen=True)
class Rule:
    """A vertical line."""

    label: str
    x: float


@dataclass(frozen=True)
class LegendEntry:
    id: str
    label: str
    style: Style
    group: str
    shown: bool


@dataclass(frozen=True, kw_only=True)
class Chart:
    title: str = ""
    note: str = ""  # a line under the figure
    summary: str  # read out in place of the picture
    x: Axis


@dataclass(frozen=True)
class Slider:
    """A chart at each of a parameter's `values`. The frames are slow, so they come on request."""

    name: str
    label: str
    current: float
    values: tuple[float, ...]
    frames: Callable[[], Iterator["LineChart"]]


@dataclass(frozen=True, kw_only=True)
class LineChart(Chart):
    y: Axis
    lines: tuple[Line, ...]
    ghosts: tuple[Line, ...] = ()  # drawn under the lines, without labels
    dotted: bool = False  # marks the computed points, where lines between them could mislead
    slider: Slider | None = None
    legend: tuple[LegendEntry, ...] = ()
    region: Region | None = None
    rule: Rule | None = None


@dataclass(frozen=True)
class Segment:
    id: str
    label: str
    colour: str
    values: Floats


@dataclass(frozen=True, kw_only=True)
class BarChart(Chart):
    """Horizontal stacks, the first on top, each with a text at its end."""

    ids: tuple[str, ...]
    rows: tuple[str, ...]
    segments: tuple[Segment, ...]
    totals: tuple[str, ...]
    rule: Rule | None = None


@dataclass(frozen=True)
class Mark:
    label: str
    x: float
    y: float
    starred: bool = False


@dataclass(frozen=True, kw_only=True)
class HeatMap(Chart):
    """`values[row, column]` is at (`xs[column]`, `ys[row]`). `colours` is the colour bar."""

    y: Axis
    colours: Axis
    xs: Floats
    ys: Floats
    values: Floats
    marks: tuple[Mark, ...] = ()
    origin: float = 0.0  # positions are measured from here, so a log axis can magnify it


@dataclass(frozen=True, kw_only=True)
class StemChart(Chart):
    y: Axis
    xs: Floats
    ys: Floats


Figure = LineChart | BarChart | HeatMap | StemChart
