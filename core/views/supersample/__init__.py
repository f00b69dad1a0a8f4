"""The figures of `/supersample`."""

from ..view import View

VIEWS: dict[str, View] = {}
