"""`Scenario`, the frozen and checked values of one page's parameters, from which all numbers come.

`registry` knows which parameters each page has. `sweep`, `setting` and `typed_bound` define the
parameters whose values have a structure of their own: the x axis, the pinned curves and a user's
formula. `user_problem` enters the problems that users add.
"""

from .scenario import (
    Scenario,
    bounds_of,
    is_simulated,
    posed_problem,
    problem_of,
    salvage,
    without_nulls,
)

__all__ = [
    "Scenario",
    "bounds_of",
    "is_simulated",
    "posed_problem",
    "problem_of",
    "salvage",
    "without_nulls",
]
