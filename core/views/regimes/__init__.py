"""The figures of `/regimes`."""

from .budget import BUDGET
from .maps import RATIO, WINNERS
from .planner import PLANNER

VIEWS = {"winners": WINNERS, "ratio": RATIO, "planner": PLANNER, "budget": BUDGET}
