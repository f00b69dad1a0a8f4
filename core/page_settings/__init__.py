"""Every parameter, declared once, and what each page makes of them. One module a page."""

from . import (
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
from .common import CommonParameters
from .fitting import FittingParameters
from .page import APPEARANCE, SETTING, SHARED, Page

__all__ = ["APPEARANCE", "PAGES", "SETTING", "SHARED", "Declarations", "Page"]

PAGES: dict[str, Page] = {
    "compare": compare.PAGE,
    "formulas": formulas.PAGE,
    "tightness": tightness.PAGE,
    "regimes": regimes.PAGE,
    "coverage": coverage.PAGE,
    "supersample": supersample.PAGE,
    "gibbs": gibbs.PAGE,
    "dependence": dependence.PAGE,
    "classification": classification.PAGE,
    "regression": regression.PAGE,
}


class Declarations(
    CommonParameters,
    formulas.Parameters,
    regimes.Parameters,
    coverage.Parameters,
    supersample.Parameters,
    gibbs.Parameters,
    dependence.Parameters,
    classification.Parameters,
    regression.Parameters,
    FittingParameters,
):
    """Gathers the parameters as attributes, for `Scenario`."""
