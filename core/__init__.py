"""The public API of metabounds. `docs/api.md` describes it. Everything else is internal."""

from .support import startup  # noqa: F401

# isort: split
from .api import Scenario, add_bound, add_problem, certify, check, figure, load_scenario, table
from .bounds.binary_kl import binary_kl, kl_inverse
from .bounds.catalogue import BOUNDS
from .exports import save_figure, to_matplotlib
from .figures.screen.renderer import to_plotly
from .problems.bernoulli.problem import Bernoulli
from .problems.rules.problem import Rules
from .scenario import registry
from .support.errors import InputError
from .topics import certify as certify_page
from .topics import (
    classification,
    compare,
    coverage,
    dependence,
    formulas,
    gibbs,
    regimes,
    regression,
    supersample,
    tightness,
)

__version__ = "0.2.0"
__all__ = [
    "BOUNDS",
    "InputError",
    "Scenario",
    "add_bound",
    "add_problem",
    "binary_kl",
    "certify",
    "check",
    "figure",
    "kl_inverse",
    "load_scenario",
    "save_figure",
    "table",
    "to_matplotlib",
    "to_plotly",
]

# In the order of the menu.
_TOPICS = (
    *(compare, formulas, certify_page),
    *(tightness, regimes, coverage, supersample, gibbs, dependence),
    *(classification, regression),
)
registry.enter([Bernoulli(), Rules()], [topic.TOPIC for topic in _TOPICS])
