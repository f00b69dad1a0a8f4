"""Moved to `user`."""

from .user.formula import EXAMPLE, FUNCTIONS, LONGEST, Mistake, parse_formula  # noqa: F401
