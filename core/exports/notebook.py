"""`MadeFrom`, which is defined in `subject`."""

from .subject import MadeFrom

__all__ = ["MadeFrom"]
