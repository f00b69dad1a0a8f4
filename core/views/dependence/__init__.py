"""The figures of `/dependence`."""

from . import cover, curves, draws

VIEWS = {"cover": cover.VIEW, "curves": curves.BOUND, "level": curves.LEVEL, "draws": draws.VIEW}
