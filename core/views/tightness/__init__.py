"""The figures of `/tightness`."""

from ..view import View

VIEWS: dict[str, View] = {}
