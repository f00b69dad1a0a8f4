"""Every bound, declared once. Legends, tables, formulas and citations come from here."""

from types import MappingProxyType

from . import holdout, information, pac_bayes
from .bound import Bound

# The ids of 0.1.0. They come first in every table, and `add_bound` refuses them. It takes any
# later id, since a program may have used that for a bound of its own before the catalogue did.
RESERVED_IDS = (
    *("catoni", "catoni_tuned", "kl", "kl_inverted", "pentina", "rothfuss", "amit_meir"),
    *("chromatic", "cmi", "mi", "itmi", "itmi_cgf", "itmi_centred"),
)

_bounds: dict[str, Bound] = {}
_labels: dict[str, str] = {}
_formula_labels: dict[str, str] = {}

# Live views, so that a bound that a user adds later is allowed everywhere.
BOUNDS = MappingProxyType(_bounds)
LABELS = MappingProxyType(_labels)
FORMULA_LABELS = MappingProxyType(_formula_labels)  # of those that need no problem


def enter(*bounds: Bound) -> None:
    for bound in bounds:
        _bounds[bound.id], _labels[bound.id] = bound, bound.label
        if bound.requires:
            _formula_labels.pop(bound.id, None)
        else:
            _formula_labels[bound.id] = bound.label


_ENTRIES = [
    entry
    for module in (pac_bayes, information, holdout)
    for entry in vars(module).values()
    if isinstance(entry, Bound)
]
enter(*sorted(_ENTRIES, key=lambda entry: entry.id not in RESERVED_IDS))
