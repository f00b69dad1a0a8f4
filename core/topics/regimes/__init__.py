"""The page `/regimes`, which asks which bound wins where, and how much data it needs.

`maps.py` colours a plane of two parameters. `planner.py` finds the least number of tasks n, or of
samples per task m, at which a bound reaches a target. `helps.py` finds the least n at which a bound
proves that meta-learning helps, and `budget.py` the best way to split n·m samples.
"""

from ...analysis.tables import bounds_table
from ...bounds.parameters import SIZES_AND_CONSTANTS, Sizes
from ...problems.problem import Problem
from ...scenario import Scenario
from ...scenario.typed_bound import TYPED
from ...support.errors import InputError
from ...support.parameters import Choice, Flag, Number, declared_in, hundredths, log_stops
from ..model.parameters import Common, FocusParameters
from ..model.quotes import catalogue_quotes
from ..model.topic import OF_PROBLEM, Topic
from .budget import BUDGET
from .helps import HELPS
from .maps import RATIO, WINNERS
from .planner import PLANNER


class RegimesParameters:
    """The parameters that only this page has. `_map_axes` fills in the axes' options."""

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
    map_x = Choice(default="n", options={}, label="Across", help="The parameter across a map.")
    map_y = Choice(default="m", options={}, label="Up", help="The parameter up a map.")
    cells = Number[int](
        default=30, low=2, high=60, whole=True, stops=(5, 10, 15, 20, 30, 45, 60),
        symbol="Cells", label="along each side, at most", help="A map's resolution.",
    )  # fmt: skip
    target = Number[float](
        default=0.5, low=0, high=1, open=True, stops=hundredths(1)[:-1],
        symbol="Target", label="for the bound", help="The planner looks for a bound this low.",
    )  # fmt: skip
    vary = FocusParameters.vary
    thorough = Flag(
        default=False, label="Try every value",
        help="Where terms are slow, the planner otherwise tries values of two significant digits, "
        "and then those just below the first that works.",
    )  # fmt: skip
    budget = Number[int](
        default=10_000, low=1, high=10**7, whole=True, stops=log_stops(10, 10**7, whole=True),
        symbol="Budget", label="samples in all", help="The most that n·m may be.",
    )  # fmt: skip


def _check_axes(scenario: Scenario) -> None:
    """Raise InputError if a map would have the same parameter on both axes."""
    if scenario.map_x == scenario.map_y:
        complaint = f"must differ, but both are {scenario.map_x}."
        raise InputError.about_all(["map_x", "map_y"], complaint)


def _map_axes(problem: Problem) -> list[Choice]:
    """Return `map_x` and `map_y`, offering the sizes, the constants and the problem's sliders."""
    mapped = [*declared_in(Sizes), *(x for x in problem.parameters if x.name in problem.sliders)]
    options = {parameter.name: parameter.caption for parameter in mapped}
    return [
        axis.adapted(options=options) for axis in (RegimesParameters.map_x, RegimesParameters.map_y)
    ]


TOPIC = Topic(
    id="regimes",
    menu="Explore",
    question="Which bound wins where?",
    takes_problem=True,
    parameters=(*declared_in(Sizes, RegimesParameters), Common.bounds, Common.bound, *TYPED),
    adapt=_map_axes,
    sliders=(*SIZES_AND_CONSTANTS, OF_PROBLEM, "target", "budget"),
    figures={
        "winners": WINNERS,
        "ratio": RATIO,
        "planner": PLANNER,
        "helps": HELPS,
        "budget": BUDGET,
    },
    maps=("winners", "ratio"),
    table=bounds_table,
    quotes=catalogue_quotes,
    check=_check_axes,
)
