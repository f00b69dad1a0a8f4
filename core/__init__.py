"""The public API of metabounds. `docs/api.md` describes it. Everything else is internal."""

from .bounds.binary_kl import binary_kl, kl_inverse
from .bounds.catalogue import BOUNDS
from .bounds.own import add_bound
from .errors import InputError
from .exports import save_figure
from .figures.plotly_renderer import to_plotly
from .files.scenario_file import load_scenario
from .scenario import Scenario
from .tables import table
from .views import figure

__all__ = [
    "BOUNDS",
    "InputError",
    "Scenario",
    "add_bound",
    "binary_kl",
    "figure",
    "kl_inverse",
    "load_scenario",
    "save_figure",
    "table",
    "to_plotly",
]
