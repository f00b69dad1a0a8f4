"""`/classification`."""

from .common import figures_page
from .common.state import PageState


def render() -> None:
    figures_page.render("classification", _sidebar)


def _sidebar(state: PageState) -> None:
    pass
