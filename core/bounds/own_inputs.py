"""Moved to `user`."""

from .user import PLAIN_INPUTS, TERM_INPUTS  # noqa: F401
