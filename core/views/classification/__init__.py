"""The figures of `/classification`."""

from ..view import View

VIEWS: dict[str, View] = {}
