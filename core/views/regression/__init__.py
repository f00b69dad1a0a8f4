"""The figures of `/regression`."""

from ..view import View

VIEWS: dict[str, View] = {}
