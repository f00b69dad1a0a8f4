"""Every bound, declared once. Legends, tables, formulas and citations come from here."""

from types import MappingProxyType

from . import information_entries, pac_bayes_entries
from .bound import Bound

_bounds: dict[str, Bound] = {}
_labels: dict[str, str] = {}
_pac_bayes_labels: dict[str, str] = {}

# Live views, so that a bound that a user adds later is allowed everywhere.
BOUNDS = MappingProxyType(_bounds)
LABELS = MappingProxyType(_labels)
PAC_BAYES_LABELS = MappingProxyType(_pac_bayes_labels)


def enter(*bounds: Bound) -> None:
    for bound in bounds:
        _bounds[bound.id], _labels[bound.id] = bound, bound.label
        if not bound.needs_environment:
            _pac_bayes_labels[bound.id] = bound.label


enter(*pac_bayes_entries.ENTRIES, *information_entries.ENTRIES)
