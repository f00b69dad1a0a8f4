"""`/regimes`."""

from typing import TYPE_CHECKING

from ..errors import InputError
from ..parameters import Choice, Flag, Number
from ..stops import hundredths, log_stops
from .common import CommonParameters
from .page import SHARED, SIZES_AND_CONSTANTS, VIEW, Page

if TYPE_CHECKING:
    from ..scenario import Scenario

_MAPPED = (*SIZES_AND_CONSTANTS, "alpha")
_AXES = {name: getattr(CommonParameters, name).caption for name in _MAPPED}


class Parameters:
    guarantee = Choice(
        default="probability",
        options={
            "probability": "With probability 1 − δ",
            "average": "On average",
            "both": "Both kinds",
        },
        label="Bounds that hold",
        help="Which of the chosen bounds compete. The two kinds promise different things.",
    )
    map_x = Choice(default="n", options=_AXES, label="Across", help="The parameter across a map.")
    map_y = Choice(default="m", options=_AXES, label="Up", help="The parameter up a map.")
    cells = Number[int](
        default=30, low=2, high=60, whole=True, stops=(5, 10, 15, 20, 30, 45, 60),
        symbol="Cells", label="along each side, at most", help="A map's resolution.",
    )  # fmt: skip
    target = Number[float](
        default=0.5, low=0, high=1, open=True, stops=hundredths(1)[:-1],
        symbol="Target", label="for the bound", help="The planner looks for a bound this low.",
    )  # fmt: skip
    vary = Choice(
        default="n",
        options={"n": "Least n", "m": "Least m"},
        label="Find",
        help="What the planner varies. The other stays as it is.",
    )
    thorough = Flag(
        default=False,
        label="Try every value",
        help="Where terms are slow, the planner otherwise tries values of two significant digits, "
        "and then those just below the first that works.",
    )
    budget = Number[int](
        default=10_000, low=1, high=10**7, whole=True, stops=log_stops(10, 10**7, whole=True),
        symbol="Budget", label="samples in all", help="The most that n·m may be.",
    )  # fmt: skip


def _check(scenario: "Scenario") -> None:
    if scenario.map_x == scenario.map_y:
        message = f"map_x and map_y must differ, but both are {scenario.map_x}."
        raise InputError(message, "map_x", "map_y")


PAGE = Page(
    name="Regimes",
    question="Which bound wins where?",
    route="regimes",
    parameters=(
        *(*VIEW, *SHARED, "bounds", "bound", "guarantee", "map_x", "map_y", "cells"),
        *("target", "vary", "thorough", "budget"),
    ),
    swept=(*_MAPPED, "target", "budget"),
    figures={
        "winners": "The tightest bound",
        "ratio": "Ratio to the truth",
        "planner": "Reach a target",
        "budget": "Split a budget",
    },
    check=_check,
    shares_setting=True,
)
