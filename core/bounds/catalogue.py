"""The catalogue of every bound, by id. Legends, tables, formulas and citations come from here.

Each built-in bound is declared beside its formula, in `pac_bayes`, `information` or `holdout`, and
is listed at the end of this module. A bound that a user adds with `add_bound` is entered later.
"""

from types import MappingProxyType

from . import holdout, information, pac_bayes
from .bound import Bound

_bounds: dict[str, Bound] = {}
_labels: dict[str, str] = {}
_formula_labels: dict[str, str] = {}

# These are read-only views and not copies, so a bound that is entered later appears everywhere.
BOUNDS = MappingProxyType(_bounds)
LABELS = MappingProxyType(_labels)
# These bounds need nothing that only a problem can compute, so they also work on typed numbers.
FORMULA_LABELS = MappingProxyType(_formula_labels)


def enter(*bounds: Bound) -> None:
    """Add these bounds to the catalogue. Each replaces any earlier bound with its id."""
    for bound in bounds:
        _bounds[bound.id], _labels[bound.id] = bound, bound.label
        if bound.requires:
            _formula_labels.pop(bound.id, None)
        else:
            _formula_labels[bound.id] = bound.label


# Lists of all bounds follow this order. Add a new bound at the end, so that no column moves.
enter(
    pac_bayes.CATONI,
    pac_bayes.CATONI_TUNED,
    pac_bayes.KL,
    pac_bayes.KL_INVERTED,
    pac_bayes.PENTINA,
    pac_bayes.ROTHFUSS,
    pac_bayes.AMIT_MEIR,
    pac_bayes.CHROMATIC,
    information.CMI,
    information.MI,
    information.ITMI,
    information.ITMI_CGF,
    information.ITMI_CENTRED,
    pac_bayes.ZAKERINIA,
    information.ITMI_KL,
    holdout.HOLDOUT_KL,
    holdout.HOLDOUT_VARIANCE,
)
