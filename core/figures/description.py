"""What a figure shows, with nothing about how it is drawn. All text is plain text.

What a `Drawing` is made of. Places and sizes are in its own units, with y upwards.

`INK`, `MUTED`, `GRID` and `PAPER` follow the theme, and other colours stay as they are. Text on a
coloured fill should therefore be "black" or "white".
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np

from ..support.arrays import Booleans, Floats, Integers
from .style import INK, Style


@dataclass(frozen=True)
class Outline:
    """A line through the points, which NaN breaks. With a `fill`, it is one closed polygon,
    or several, each closed by its first point and followed by NaN."""

    x: Floats
    y: Floats
    style: Style | None = None
    fill: str | None = None


@dataclass(frozen=True)
class Writing:
    x: float
    y: float
    text: str
    colour: str = INK
    align: Literal["left", "center", "right"] = "center"
    bold: bool = False
    height: float | None = None  # the most that it may take; its type shrinks to fit


@dataclass(frozen=True)
class Picture:
    """Grey levels from 0 (black) to 1, the first row on top, in a square with this lower left."""

    x: float
    y: float
    side: float
    pixels: Floats


Shape = Outline | Writing | Picture


Ticks = tuple[tuple[float, str], ...]
Symbol = Literal["●", "○", "■", "□", "◆", "◇", "▲", "△", "|", "—"]


@dataclass(frozen=True)
class Axis:
    label: str
    range: tuple[float, float]
    log: bool = False
    ticks: Ticks = ()  # empty: the renderer chooses
    name: str = ""  # its column in exported data


@dataclass(frozen=True)
class Line:
    """NaN leaves a gap. So does 0 on a log axis. Without a label, it gets none beside it."""

    id: str
    label: str
    x: Floats
    y: Floats
    style: Style
    opacity: float = 1.0
    joined: bool = True  # if False, only its points are drawn
    band: tuple[Floats, Floats] | None = None  # lower and upper ends, shaded around it
    # Values that hold at one x alone, drawn as rings apart from the line. Its x and y have an entry
    # for each of the line's points. Where y is not NaN, the line's own point lies just beside x.
    rings: tuple[Floats, Floats] | None = None

    @property
    def rings_id(self) -> str:
        """Return the id under which its rings are drawn. No line's id has a hyphen like this."""
        return f"{self.id}-rings"

    @property
    def has_rings(self) -> bool:
        """Return whether any of its values lies apart from the line."""
        return self.rings is not None and not np.isnan(self.rings[1]).all()

    @property
    def swept(self) -> tuple[Floats, Floats]:
        """Return the x that were asked for, and the value at each, on the line or in a ring."""
        if self.rings is None:
            return self.x, self.y
        x, y = self.rings
        return x, np.where(np.isnan(y), self.y, y)


@dataclass(frozen=True)
class Shading:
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
    parameter: str = "bounds"  # the list that a click puts its id in, or takes it from
    folded: bool = False  # behind its group's "more" button
    line: str = ""  # the id of its curve, where that is not its own
    is_idle: bool = False  # it has no curve, whether it is chosen or not


@dataclass(frozen=True)
class KeyEntry:
    label: str
    colour: str
    symbol: Symbol = "■"


class Origin(Protocol):
    """What the public `figure` made a chart from. It brings the renderers, which import this."""

    def in_notebook(self, figure: Any) -> tuple[dict[str, Any], dict[str, Any]]: ...


@dataclass(frozen=True, kw_only=True)
class Chart:
    title: str = ""
    note: str = ""  # a line under the figure
    summary: str  # what a screen reader says in place of the picture
    x: Axis
    key: tuple[KeyEntry, ...] = ()
    # Columns to export in place of the drawn numbers.
    data: Mapping[str, Sequence[float | str] | Floats] | None = None
    # What a name in its labels stands for, where another panel may give that name another meaning.
    definitions: Mapping[str, str] = field(default_factory=dict)
    made_from: Origin | None = field(default=None, compare=False, repr=False)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """Jupyter calls this to show the chart."""
        return self.made_from.in_notebook(self) if self.made_from else None


@dataclass(frozen=True)
class Slider:
    """A chart at each of a parameter's `values`. The frames are slow, so they come on request.

    The axes stay, and so does the x of each joined line that has no rings.
    """

    name: str
    label: str
    current: float
    values: tuple[float, ...]
    frames: Callable[[], Iterator["LineChart"]]


@dataclass(frozen=True, kw_only=True)
class LineChart(Chart):
    y: Axis
    lines: tuple[Line, ...]
    faint: tuple[Line, ...] = ()  # drawn under the lines, without labels
    dotted: bool = False  # marks the computed points, where lines between them could mislead
    slider: Slider | None = None
    legend: tuple[LegendEntry, ...] = ()
    shading: Shading | None = None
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

    def __post_init__(self) -> None:
        key = tuple(KeyEntry(segment.label, segment.colour) for segment in self.segments)
        object.__setattr__(self, "key", key)


@dataclass(frozen=True)
class Dots:
    """One value a row. `colours` has one colour for all rows, or one for each."""

    id: str
    label: str
    values: Floats
    symbol: Symbol = "●"
    colours: tuple[str, ...] = (INK,)
    interval: tuple[Floats, Floats] | None = None


@dataclass(frozen=True)
class Remark:
    """Words beside the mark at `x` in a row. A figure too narrow for them leaves them out."""

    text: str
    row: int
    x: float


@dataclass(frozen=True, kw_only=True)
class DotChart(Chart):
    """Rows of marks on one scale, the first on top, each with a text to its right."""

    ids: tuple[str, ...]
    rows: tuple[str, ...]
    series: tuple[Dots, ...]
    texts: tuple[str, ...]
    rule: Rule | None = None
    yardstick: Rule | None = None  # a dashed line, at or to the right of `rule`
    remark: Remark | None = None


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


@dataclass(frozen=True, kw_only=True)
class CellMap(Chart):
    """Flat cells, indexed as in `HeatMap`. They are coloured by `kinds`, each an index into
    `key` or −1 for none, or else by `values` on the colour bar."""

    y: Axis
    xs: Floats
    ys: Floats
    values: Floats
    kinds: Integers | None = None
    colours: Axis | None = None
    vacuous: Booleans  # cells whose bound is 1 or more; a line marks their border
    marks: tuple[Mark, ...] = ()

    @property
    def veiled(self) -> Booleans:
        """The cells to draw paler. With a colour bar, none: they would read as another value."""
        return self.vacuous & (self.colours is None)


@dataclass(frozen=True, kw_only=True)
class Drawing(Chart):
    """Shapes without axes, the last on top. The two ranges frame them, at one scale."""

    y: Axis
    shapes: tuple[Shape, ...]


Figure = LineChart | BarChart | DotChart | HeatMap | CellMap | StemChart | Drawing
