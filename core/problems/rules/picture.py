"""A sketch of the families as boxes, and of their rules as dots."""

from collections.abc import Iterator

import numpy as np

from ...figures.description import Axis, Drawing, Outline, Shape, Writing
from ...figures.style import INK, MUTED, Style
from ...support.parameters import Values
from ...support.wording import exact, number

_WIDTH, _HEIGHT = 250.0, 104.0
_BOX_WIDTH, _BOX_BOTTOM, _BOX_TOP, _BOX_STEP = 70.0, 40.0, 80.0, 76.0
_MOST_BOXES, _MOST_DOTS = 3, 4
_TYPE = 16.0
_OWN_RULE, _WRONG_RULE = "#1B8A5A", "#9AA3B0"
_TURN = np.linspace(0, 2 * np.pi, 20, endpoint=False)


def picture(values: Values) -> Drawing:
    families = f"{exact(values.families)} {'family' if values.families == 1 else 'families'}"
    heading = f"{families} of {exact(values.rules)} rule{'s' * (values.rules != 1)}"
    erring = f"any other rule: {number(100 * values.flaw, 6)}% errors"
    shapes = [
        Writing(2, 93, heading, align="left", bold=True, height=_TYPE),
        *(
            shape
            for place in range(min(values.families, _MOST_BOXES))
            for shape in _box(values, place)
        ),
        *[Writing(238, 60, "…", MUTED, height=_TYPE)] * (values.families > _MOST_BOXES),
        _dot(8, 27, _OWN_RULE),
        Writing(18, 27, "this task's rule: no errors", align="left", height=_TYPE),
        _dot(8, 9, _WRONG_RULE),
        Writing(18, 9, erring, align="left", height=_TYPE),
    ]
    return Drawing(
        summary=f"{heading}. Every task is one rule of the hidden family",
        x=Axis("", (0.0, _WIDTH)),
        y=Axis("", (0.0, _HEIGHT)),
        shapes=tuple(shapes),
        data={name: [values[name]] for name in ("families", "rules", "flaw")},
    )


def _box(values: Values, place: int) -> Iterator[Shape]:
    """The first is the hidden family."""
    hidden, left = place == 0, 2 + place * _BOX_STEP
    yield Outline(
        left + _BOX_WIDTH * np.array([0, 1, 1, 0, 0]),
        np.array([_BOX_BOTTOM, _BOX_BOTTOM, _BOX_TOP, _BOX_TOP, _BOX_BOTTOM]),
        Style(INK, weight=0.9) if hidden else Style(MUTED, weight=0.4),
    )
    name, colour = ("hidden", INK) if hidden else ("wrong", MUTED)
    yield Writing(left + _BOX_WIDTH / 2, 70, name, colour, height=_TYPE)
    dots = min(values.rules, _MOST_DOTS)
    for dot in range(dots):
        x = left + _BOX_WIDTH / 2 + 15 * (dot - (dots - 1) / 2)
        if dot == dots - 1 and values.rules > dots:
            yield Writing(x, 53, "…", MUTED, height=_TYPE)
        else:
            yield _dot(x, 51, _OWN_RULE if hidden and dot == 0 else _WRONG_RULE)


def _dot(x: float, y: float, colour: str) -> Outline:
    radius = 6 if colour == _OWN_RULE else 4  # so that they differ in greyscale too
    return Outline(x + radius * np.cos(_TURN), y + radius * np.sin(_TURN), fill=colour)
