"""A figure as Jupyter shows it."""

import base64
from dataclasses import dataclass
from typing import Any

from ..figures.description import Figure
from ..figures.print_options import PrintOptions, Size
from ..scenario import Scenario

_LOOK = PrintOptions.of("7.5x4.4", dpi=200)
_PIXELS_IN_AN_INCH = 100  # on the page, so that a dense screen has twice as many


@dataclass(frozen=True)
class MadeFrom:
    """The scenario behind a figure, from which its caption, table and sources come."""

    scenario: Scenario

    def in_notebook(self, figure: Figure) -> tuple[dict[str, Any], dict[str, Any]]:
        """A picture, which every viewer shows with no script or network."""
        from ..figures.paper.renderer import render  # Matplotlib is slow to import

        picture = base64.b64encode(render([figure], "png", _LOOK)).decode()
        shown = {"image/png": picture, "text/plain": figure.title or figure.summary}
        return shown, {"image/png": {"width": _PIXELS_IN_AN_INCH * Size.of(_LOOK.size).width}}
