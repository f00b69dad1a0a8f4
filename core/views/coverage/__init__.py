"""The figures of `/coverage`."""

from .distributions import HISTOGRAM, SPREAD
from .violations import VIOLATIONS

VIEWS = {"violations": VIOLATIONS, "spread": SPREAD, "histogram": HISTOGRAM}
