"""The figures of `/gibbs`."""

from ..view import View

VIEWS: dict[str, View] = {}
