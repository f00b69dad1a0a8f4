"""Users' bounds as entries like the catalogue's, each with a colour and a dash of its own.

A Python function joins the catalogue, which the whole process shares. A typed formula stays in its
scenario, so that one visitor never sees another's. Both are marked as claims, with no proof.
"""

import colorsys
import itertools
import re
from collections.abc import Collection, Iterable
from functools import lru_cache, partial

import numpy as np

from ...figures.style import INK, Style
from ...support.errors import InputError, quoted
from ...support.memo import clear_caches
from ...support.parameters import LARGEST
from ..bound import CLAIMED, Bound, Guarantee
from ..catalogue import BOUNDS, enter
from ..parameters import INPUTS
from ..quantities import Inputs, Parts
from ..sources import USER_DEFINED
from ..templates import Quantity
from . import TERM_INPUTS, TYPED_ID, TYPED_LABEL, USER_GUARANTEE, input_named, terms_behind
from .formula import parse_formula, template_of
from .function import PythonBound, UserFunction

_WEIGHT = 1.3
_TYPED_STYLE = Style("#0606E5", (14, 2), 1.6)
_EYE = np.array([3, 4, 2])  # how much a difference in red, green and blue shows
_LIGHTEST = 150  # of 255, so that a label can be read on white
_COLUMNS = ("true_loss", "true_gap", "multi_task_loss", *INPUTS)
# Tables and figures name their further columns after a bound, with one of these endings.
_COLUMN_ENDINGS = ("_env_part", "_task_part", "_se", "_general")

_claimed = partial(
    Bound,
    family=CLAIMED,
    source=USER_DEFINED,
    conditions="As its author states them.",
    saves="Defined by the user.",
)


def enter_user_bound(
    id: str, function: UserFunction, label: str, guarantee: str, columns: Collection[str]
) -> None:
    """Add a Python function to the catalogue, or raise `InputError` if it is unfit or random.

    The arguments are those of `add_bound`. `columns` are further names that tables already use,
    which the id must therefore avoid.
    """
    proved = [bound.id for bound in BOUNDS.values() if not bound.is_claimed]
    derived = [name + end for name in (*BOUNDS, "true", "true_loss") for end in _COLUMN_ENDINGS]
    if id in (*proved, TYPED_ID, *_COLUMNS, *derived, *columns):
        raise InputError(
            f"id must be a new name, but a built-in bound or a column is already called {id}."
        )
    if not isinstance(id, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", id):
        raise InputError(
            f"id must be a new name of lower-case letters, digits and _, not {quoted(id)}."
        )
    if not callable(function):
        raise InputError(f"The bound {id} needs a function, not {quoted(function)}.")
    kind = Guarantee[USER_GUARANTEE.adapted(name="guarantee").parse(guarantee).upper()]
    parts = PythonBound(id, function)
    parts.try_out()
    styles = {bound.id: bound.style for bound in BOUNDS.values() if bound.is_claimed}
    bound = _claimed(
        id=id,
        label=label or id,
        function=parts,
        guarantee=kind,
        style=styles.get(id) or _new_style(len(styles), (x.style for x in BOUNDS.values())),
        latex=r"\text{a Python function}",
        requires=terms_behind(x for x in TERM_INPUTS if x in parts.asked),  # since terms are slow
        asked=parts.asked,
    )
    clear_caches()  # some hold figures, with their legends, and results by a bound's id
    enter(bound)


@lru_cache(maxsize=256)
def typed_bound(text: str, guarantee: str) -> Bound:
    """Return the bound whose whole value is this formula, which must be free of mistakes."""
    formula = parse_formula(text)
    of_terms = {name: TERM_INPUTS[name] for name in formula.names if name in TERM_INPUTS}

    def parts(x: Inputs) -> Parts:
        with np.errstate(all="ignore"):
            total = np.broadcast_to(formula.at(partial(input_named, x=x)), x.train_loss.shape)
        total = np.where(np.abs(total) <= LARGEST, total, np.nan)
        return Parts.whole(x.train_loss, total, {name: y.at(x) for name, y in of_terms.items()})

    return _claimed(
        id=TYPED_ID,
        label=TYPED_LABEL,
        function=parts,
        guarantee=Guarantee[guarantee.upper()],
        style=_TYPED_STYLE,
        latex=template_of(formula),
        where={name: Quantity(x.latex, rf"\text{{{x.meaning}}}") for name, x in of_terms.items()},
        conditions="Its formula must have a finite value.",
        requires=terms_behind(of_terms),
        typed=text,
    )


def why_no_value(bound: Bound, x: Inputs) -> str:
    """Return a clause that says why a user's bound has a value at none of these points."""
    if not bound.typed:
        return "its function returns NaN"
    with np.errstate(all="ignore"):
        fault = parse_formula(bound.typed).fault(partial(input_named, x=x))
    return f"its formula {fault or 'has no finite value'}"


def _new_style(place: int, taken: Iterable[Style]) -> Style:
    """Return a style unlike those `taken`, for the bound that a user adds after `place` others."""
    # The pattern is a long stroke, and then place + 2 in binary without its leading 1, as dots and
    # dashes. No two places give the same digits.
    marks = [x for digit in f"{place + 2:b}"[1:] for x in (4 if digit == "1" else 1, 2.5)]
    colours = [INK, _TYPED_STYLE.colour, *(style.colour for style in taken)]
    return Style(_farthest_from(colours), (8, 2.5, *marks), _WEIGHT)


def _farthest_from(colours: list[str]) -> str:
    """Return the readable colour that looks least like any of these."""
    grid = itertools.product(np.arange(90) / 90, (0.22, 0.3, 0.38, 0.46, 0.54), (0.45, 0.7, 0.95))
    offered = np.round(255 * np.array([colorsys.hls_to_rgb(*each) for each in grid]))
    offered = offered[offered @ (0.21, 0.72, 0.07) <= _LIGHTEST]
    used = np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
    nearest = ((offered[:, None] - used) ** 2 @ _EYE).min(axis=1)
    return "#" + bytes(offered[nearest.argmax()].astype(np.uint8)).hex().upper()
