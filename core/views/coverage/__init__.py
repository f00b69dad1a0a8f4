"""The figures of `/coverage`."""

from ..view import View

VIEWS: dict[str, View] = {}
