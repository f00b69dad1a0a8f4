"""How a figure is to be printed: the choices that are no part of its scenario.

Page sizes for print, and the type that suits them.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

from ..support.errors import InputError, quoted
from ..support.parameters import Choice, Choices, Flag, Number, Text, declared_in
from .description import CellMap, Figure, LineChart

NAMED_SIZES = {
    "column": (3.25, 2.6),
    "text": (5.5, 3.3),
    "full": (6.75, 3.8),
    "slide": (40 / 3, 7.5),
}
SIDES = (2.0, 40.0)  # inches
DPI = Number[int](
    name="dpi", default=300, low=50, high=1200, whole=True,
    label="PNG resolution (dots per inch)", help="A PNG's dots per inch.",
)  # fmt: skip
WIDTH, HEIGHT = (
    Number[float](
        name=side, default=inches, low=SIDES[0], high=SIDES[1],
        label=f"{side.title()} (in)", help=f"A figure's {side}, in inches.",
    )
    for side, inches in (("width", 5.0), ("height", 3.5))
)  # fmt: skip
_MOST_PIXELS = 10**8
_INCHES = re.compile(r"\s*(\d*\.?\d+)\s*(?:[x×]\s*(\d*\.?\d+)\s*)?(?:in)?\s*")
_PANEL_SHAPE = 1.3  # the width that suits a panel, over its height
_NARROWEST_PANEL = 1.8  # inches


@dataclass(frozen=True)
class Size:
    width: float
    height: float
    is_free: bool = False  # only the width was asked for, so panels take the height that they need

    @classmethod
    def of(cls, text: str) -> "Size":
        if text in NAMED_SIZES:
            return cls(*NAMED_SIZES[text], is_free=text != "slide")
        match = _INCHES.fullmatch(str(text).lower())
        sides = [float(side) for side in match.groups() if side] if match else []
        if not sides or not all(SIDES[0] <= side <= SIDES[1] for side in sides):
            raise InputError(
                f"size must be column, full, slide, text, or inches from {SIDES[0]:g} to "
                f"{SIDES[1]:g}: a width such as 5.5, or a width and a height such as 5x3, not "
                f"{quoted(text)}.",
                "size",
            )
        if len(sides) == 2:
            return cls(sides[0], sides[1])
        return cls(sides[0], max(round(0.6 * sides[0], 2), 2.6), is_free=True)

    @property
    def font(self) -> float:
        """In points. A paper prints at true size, and anything wider is taken to be projected."""
        extent = min(self.width, 16 / 9 * self.height)
        return 7.5 if extent < 4.5 else 9.0 if extent <= 7.5 else 1.5 * extent

    @property
    def fonts(self) -> tuple[float, ...]:
        """To try in turn. Projected type can shrink a little, for a figure with many bounds."""
        return (self.font, 0.85 * self.font) if self.font > 11 else (self.font,)

    def grids(self, panels: int, per_row: int | None) -> list[tuple[int, float]]:
        """Ways to lay out several panels, to try in turn: the number in a row, and the type."""
        counts = [min(per_row, panels)] if per_row else self._column_counts(panels)
        fonts = (*self.fonts, 0.7 * self.font) if self.font > 11 else (min(self.font, 8.0),)
        return [(count, font) for count in counts for font in fonts]

    def _column_counts(self, panels: int) -> list[int]:
        """Those that fill their rows evenly, the best first."""
        even = dict.fromkeys(math.ceil(panels / rows) for rows in range(1, panels + 1))
        if self.is_free:
            return [count for count in even if count <= max(1, self.width / _NARROWEST_PANEL)]

        def misfit(count: int) -> float:
            rows = math.ceil(panels / count)
            shape = self.width / count / (self.height / rows)
            return abs(math.log(shape / _PANEL_SHAPE)) + (count * rows - panels)

        return sorted(even, key=misfit)

    def check_pixels(self, dpi: int) -> None:
        if self.width * self.height * dpi**2 > _MOST_PIXELS:
            message = "dpi is too high for this size: a PNG may have at most 100 million pixels."
            raise InputError(message, "dpi")


MOST_PANELS = 12


class Printing:
    dpi = DPI
    font = Choice(
        default="sans", label="Font",
        options={"sans": "Sans-serif", "serif": "Computer Modern", "times": "Times"},
        help="The font of a PDF, SVG or PNG. serif is Computer Modern.",
    )  # fmt: skip
    leave_out = Choices(
        default=(), options={"point": "Current-point line", "vacuous": "Vacuous band"},
        label="Leave out", help="Leaves out the line at the current point, or the vacuous band.",
    )  # fmt: skip
    math = Flag(
        default=False, label="Typeset $…$",
        help="Typesets what stands between two $ signs in titles and labels.",
    )  # fmt: skip
    per_row = Number[int](
        default=cast(Any, None), low=1, high=MOST_PANELS, whole=True,
        label="Panels in a row", help="The panels in a row. Without it, as many as suit the size.",
    )  # fmt: skip
    title = Text(default="", longest=200, label="Title", help="A title above the whole figure.")


PRINTING = {parameter.name: parameter for parameter in declared_in(Printing)}


@dataclass(frozen=True)
class PrintOptions:
    size: str
    dpi: int
    font: str
    leave_out: tuple[str, ...]
    math: bool
    per_row: int | None
    title: str

    @classmethod
    def of(cls, size: str = "full", **choices: object) -> "PrintOptions":
        """Checked. Each choice is one of `Printing`, and None gives its default."""
        Size.of(size)
        return cls(size, **{name: x.parse(choices.get(name)) for name, x in PRINTING.items()})

    def changes(self) -> dict[str, object]:
        """The choices that differ from their defaults."""
        chosen = {name: getattr(self, name) for name in PRINTING}
        return {name: value for name, value in chosen.items() if value != PRINTING[name].default}


def without(figure: Figure, parts: tuple[str, ...]) -> Figure:
    """`parts` are options of `Printing.leave_out`."""
    if isinstance(figure, CellMap) and "point" in parts:
        return replace(figure, marks=tuple(mark for mark in figure.marks if mark.label))
    return _curves_without(figure, parts) if isinstance(figure, LineChart) and parts else figure


def _curves_without(chart: LineChart, parts: tuple[str, ...]) -> LineChart:
    if "point" in parts:
        chart = replace(chart, rule=None)
    if "vacuous" in parts and chart.shading and chart.shading.label.startswith("vacuous"):
        chart = replace(chart, shading=None, note=chart.note.partition(" The shading ")[0])
    if not (slider := chart.slider):
        return chart

    def frames() -> Iterator[LineChart]:
        return (_curves_without(frame, parts) for frame in slider.frames())

    return replace(chart, slider=replace(slider, frames=frames))


def letter(place: int) -> str:
    return f"({chr(ord('a') + place)})"


def lettered(place: int, title: str) -> str:
    return f"{letter(place)} {title}".rstrip()
