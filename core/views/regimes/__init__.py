"""The figures of `/regimes`."""

from ..view import View

VIEWS: dict[str, View] = {}
