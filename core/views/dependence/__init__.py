"""The figures of `/dependence`."""

from ..view import View

VIEWS: dict[str, View] = {}
