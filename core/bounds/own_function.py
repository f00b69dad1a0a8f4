"""Moved to `user`."""

from .user.function import BoundError  # noqa: F401
from .user.function import UserFunction as OwnFunction  # noqa: F401
