"""The sketch of the rule-finding problem, with a box for each family and a dot for each rule.

Every task is one rule of a single hidden family. The task's rule makes no errors, and any other
rule errs on a share `flaw` of the samples. Only the first few families and rules are drawn.
Coordinates start at the bottom left of the drawing.
"""

from collections.abc import Iterator

import numpy as np

from ...figures.description import Axis, Drawing, Outline, Shape, Writing
from ...figures.style import INK, MUTED, Style
from ...support.parameters import Values
from ...support.wording import exact, number

_WIDTH, _HEIGHT = 250.0, 104.0
_BOX_WIDTH, _BOX_BOTTOM, _BOX_TOP, _BOX_STEP = 70.0, 40.0, 80.0, 76.0
_MOST_BOXES, _MOST_DOTS = 3, 4
_TEXT_HEIGHT = 16.0
_TASK_RULE_COLOUR, _WRONG_RULE_COLOUR = "#1B8A5A", "#9AA3B0"
_ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)


def picture(values: Values) -> Drawing:
    """Return the sketch for these values of `families`, `rules` and `flaw`, with its legend."""
    families = f"{exact(values.families)} {'family' if values.families == 1 else 'families'}"
    heading = f"{families} of {exact(values.rules)} {'rule' if values.rules == 1 else 'rules'}"
    erring = f"any other rule: {number(100 * values.flaw, 6)}% errors"
    ellipsis = Writing(238, 60, "…", MUTED, height=_TEXT_HEIGHT)
    shapes = [
        Writing(2, 93, heading, align="left", bold=True, height=_TEXT_HEIGHT),
        *(
            shape
            for place in range(min(values.families, _MOST_BOXES))
            for shape in _box(values, place)
        ),
        *([ellipsis] if values.families > _MOST_BOXES else []),
        _dot(8, 27, _TASK_RULE_COLOUR),
        Writing(18, 27, "this task's rule: no errors", align="left", height=_TEXT_HEIGHT),
        _dot(8, 9, _WRONG_RULE_COLOUR),
        Writing(18, 9, erring, align="left", height=_TEXT_HEIGHT),
    ]
    return Drawing(
        summary=f"{heading}. Every task is one rule of the hidden family",
        x=Axis("", (0.0, _WIDTH)),
        y=Axis("", (0.0, _HEIGHT)),
        shapes=tuple(shapes),
        data={name: [values[name]] for name in ("families", "rules", "flaw")},
    )


def _box(values: Values, place: int) -> Iterator[Shape]:
    """Yield the outline, name and dots of the family at this index. The first is the hidden one."""
    hidden, left = place == 0, 2 + place * _BOX_STEP
    yield Outline(
        left + _BOX_WIDTH * np.array([0, 1, 1, 0, 0]),
        np.array([_BOX_BOTTOM, _BOX_BOTTOM, _BOX_TOP, _BOX_TOP, _BOX_BOTTOM]),
        Style(INK, weight=0.9) if hidden else Style(MUTED, weight=0.4),
    )
    name, colour = ("hidden", INK) if hidden else ("wrong", MUTED)
    yield Writing(left + _BOX_WIDTH / 2, 70, name, colour, height=_TEXT_HEIGHT)
    dots = min(values.rules, _MOST_DOTS)
    for dot in range(dots):
        x = left + _BOX_WIDTH / 2 + 15 * (dot - (dots - 1) / 2)
        if dot == dots - 1 and values.rules > dots:
            yield Writing(x, 53, "…", MUTED, height=_TEXT_HEIGHT)
        else:
            yield _dot(x, 51, _TASK_RULE_COLOUR if hidden and dot == 0 else _WRONG_RULE_COLOUR)


def _dot(x: float, y: float, colour: str) -> Outline:
    """Return a filled circle at (x, y), which stands for one rule."""
    # The task's rule is larger, so that it stands out in greyscale too.
    radius = 6 if colour == _TASK_RULE_COLOUR else 4
    return Outline(x + radius * np.cos(_ANGLES), y + radius * np.sin(_ANGLES), fill=colour)
