"""A scenario as a link. The page is the link's path, and the rest is its query."""

import io
import ipaddress
import re
from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

import segno

from ..bounds.user import TYPED_ID
from ..scenario import Scenario, salvage
from ..support.errors import InputError, quoted

_MOST_KEYS = 100
UNSET = "unset"


def to_query(scenario: Scenario, start: Scenario | None = None) -> dict[str, str]:
    """Only what differs from `start`, or from the page's defaults, as real values."""
    start = start or Scenario(page=scenario.page)
    # These two decide other parameters' defaults.
    deciding = {name: scenario.get(name) for name in ("problem", TYPED_ID)}
    alike = start.replace(**deciding)
    return {
        name: UNSET if scenario[name] is None else parameter.text(scenario[name])
        for name, parameter in scenario.parameters.items()
        if scenario[name] != (start if name in deciding else alike)[name]
    }


def from_query(start: Scenario, query: Mapping[str, str]) -> tuple[Scenario, list[str]]:
    """A bad value costs only itself, and gets a message."""
    # Mail programs add their own tracking keys to a link.
    items = [item for item in query.items() if not item[0].startswith("utm_") and item[0] != "page"]
    changes = {
        name: None if text == UNSET and name != "title" else text
        for name, text in items[:_MOST_KEYS]
    }
    return salvage(start, changes)


def link(page_address: str, query: Mapping[str, str]) -> str:
    parts = urlsplit(page_address)
    return parts._replace(path=parts.path or "/", query=urlencode(query, safe=",:")).geturl()


def is_local_only(address: str, listening: bool = False) -> bool:
    """Whether other devices are shut out: by a link's host, or by the one that a server is
    `listening` on. To listen on 0.0.0.0 lets them in, but a link to it leads nowhere."""
    host = address if listening else urlsplit(address).hostname or ""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    return number.is_loopback or (number.is_unspecified and not listening)


def with_host(page_address: str, host: str) -> str:
    """The same page at another name of this computer. The port stays unless one is given."""
    match = re.fullmatch(
        r"(?:https?://)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?", host.strip(), re.ASCII
    )
    if not match:
        raise InputError(
            f"The address must be a name or a number such as 192.168.1.20, not {quoted(host)}."
        )
    parts = urlsplit(page_address)
    return parts._replace(
        netloc=match[1] + (match[2] or (f":{parts.port}" if parts.port else ""))
    ).geturl()


def qr_code(address: str) -> bytes:
    """A PNG, black on white in any theme."""
    try:
        code = segno.make_qr(address)
    except segno.DataOverflowError:
        raise InputError(
            "This link is too long for a QR code. Copy it, or save the scenario."
        ) from None
    picture = io.BytesIO()
    code.save(picture, kind="png", scale=10, border=3)
    return picture.getvalue()
