"""`/regimes`: which bound wins where, and how much data it needs."""

from ...analysis.tables import bounds_table
from ...bounds.parameters import SIZES_AND_CONSTANTS, Sizes
from ...scenario.own_bound import TYPED
from ...support.parameters import declared_in
from ..common.parameters import Common
from ..common.quotes import catalogue_quotes
from ..common.topic import OF_PROBLEM, Topic
from .budget import BUDGET
from .helps import HELPS
from .maps import RATIO, WINNERS
from .parameters import Own, check, map_axes
from .planner import PLANNER

TOPIC = Topic(
    id="regimes",
    menu="Explore",
    question="Which bound wins where?",
    takes_problem=True,
    parameters=(*declared_in(Sizes, Own), Common.bounds, Common.bound, *TYPED),
    adapt=map_axes,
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
    check=check,
)
