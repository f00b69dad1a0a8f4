"""A scenario as a URL's query. The page is the URL's path."""

from collections.abc import Mapping

from ..scenario import Scenario, salvage

_MOST_KEYS = 100


def to_query(scenario: Scenario) -> dict[str, str]:
    """Only what differs from the page's defaults, as real values."""
    names = [name for name in scenario.changes() if name != "page"]
    return {name: scenario.parameters[name].text(scenario[name]) for name in names}


def from_query(page: str, query: Mapping[str, str]) -> tuple[Scenario, list[str]]:
    """A bad value costs only itself, and gets a message."""
    # Mail programs add their own tracking keys to a link.
    items = [item for item in query.items() if not item[0].startswith("utm_")]
    return salvage(dict(items[:_MOST_KEYS]) | {"page": page})
