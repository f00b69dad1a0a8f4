"""Links, which hold a scenario: the checked values of one page's parameters.

The page is the link's path, and the query has the values that differ from the defaults. An address
with no query shows the page's "opening" values instead, if it declares any. The rest of this module
prepares a link for sharing with other devices, by its host and as a QR code.
"""

import io
import ipaddress
import re
from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

import segno

from ..bounds.user import TYPED_ID
from ..scenario import Scenario, salvage
from ..scenario.registry import PAGE, SCHEMAS, problem_on
from ..support.errors import InputError, quoted

_MOST_KEYS = 100
# A link gives this text for a value of None, which asks for the default. In a title it is a word.
UNSET = "unset"


def to_query(scenario: Scenario, start: Scenario | None = None) -> dict[str, str]:
    """Return the query that leads to the scenario from `start`, or else from the defaults."""
    start = start or Scenario(page=scenario.page)
    # The problem and the typed formula change other parameters' defaults. Those others are compared
    # with what a reader of the link will have once it has applied these two.
    deciding = {x: scenario[x] for x in ("problem", TYPED_ID) if x in scenario.parameters}
    baseline = start.replace(**deciding)
    return {
        name: UNSET if scenario[name] is None else parameter.text(scenario[name])
        for name, parameter in scenario.parameters.items()
        if scenario[name] != (start if name in deciding else baseline)[name]
    }


def from_query(start: Scenario, query: Mapping[str, str]) -> tuple[Scenario, list[InputError]]:
    """Return `start` with a query's good values, and an error for each value that is left out."""
    changes = {
        name: None if text == UNSET and name != "title" else text
        for name, text in _values_in(query)
    }
    return salvage(start, changes)


def _values_in(query: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return the names and texts in a query that are meant as parameters."""
    # Mail programs add tracking keys to a link, and the page is given by the path alone.
    items = [(key, x) for key, x in query.items() if not key.startswith("utm_") and key != "page"]
    return items[:_MOST_KEYS]


def _opening_values(page: str) -> Mapping[str, object]:
    """Return the values of a page's bare address. The front page takes its problem's."""
    problem = problem_on(page) if page == PAGE.default else None
    return problem.opening if problem else SCHEMAS[page].opening


def opening_scenario(page: str) -> Scenario:
    """Return the scenario that a page shows if its address has no query."""
    return Scenario(page=page, **_opening_values(page))


def from_address(page: str, query: Mapping[str, str]) -> tuple[Scenario, list[InputError]]:
    """Return the scenario that a page's address opens, and an error for each value left out."""
    if not _values_in(query):
        return opening_scenario(page), []
    return from_query(Scenario(page=page), query)


def address_query(scenario: Scenario) -> dict[str, str]:
    """Return the query from which `from_address` gets this scenario back.

    If the page opens on other values, the defaults need one explicit key, which is the figure.
    """
    query = to_query(scenario)
    return {"figure": scenario.figure} if not query and _opening_values(scenario.page) else query


def link(page_address: str, query: Mapping[str, str]) -> str:
    """Return the page's address with this query in place of its own."""
    parts = urlsplit(page_address)
    return parts._replace(path=parts.path or "/", query=urlencode(query, safe=",:")).geturl()


def is_local_only(address: str, listening: bool = False) -> bool:
    """Return whether other devices cannot use this address.

    The address is a link or, with `listening`, the host that a server listens on. The difference
    matters for 0.0.0.0: a server that listens there lets other devices in, but a link to it leads
    them nowhere.
    """
    host = address if listening else urlsplit(address).hostname or ""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    return number.is_loopback or (number.is_unspecified and not listening)


def with_host(page_address: str, host: str) -> str:
    """Return the page's address with another host. The port stays, unless the host gives one."""
    match = re.fullmatch(
        r"(?:https?://)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?", host.strip(), re.ASCII
    )
    if not match:
        raise InputError(
            f"The address must be a name or a number such as 192.168.1.20, not {quoted(host)}."
        )
    parts = urlsplit(page_address)
    old_port = f":{parts.port}" if parts.port else ""
    return parts._replace(netloc=match[1] + (match[2] or old_port)).geturl()


def qr_code(address: str) -> bytes:
    """Return a PNG of the address as a QR code, which is black on white in any theme."""
    try:
        code = segno.make_qr(address)
    except segno.DataOverflowError:
        raise InputError(
            "This link is too long for a QR code. Copy it, or save the scenario."
        ) from None
    picture = io.BytesIO()
    code.save(picture, kind="png", scale=10, border=3)
    return picture.getvalue()
