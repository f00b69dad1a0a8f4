"""Scenario files, which hold the values of one page's parameters as JSON.

A file has `"version": 1` and any parameters by name. We write every parameter of the page, but a
file that a user wrote may leave some out. A missing value and `null` both mean the default.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..scenario import Scenario, without_nulls
from ..support.errors import blamed_on
from .documents import parse_document, read_bytes

VERSION = 1


def scenario_json(scenario: Scenario) -> str:
    """Return the text of a file that holds every parameter of the scenario, one to a line."""
    values = {name: x.as_json(scenario[name]) for name, x in scenario.parameters.items()}
    items = ({"version": VERSION} | values).items()
    lines = (f'  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in items)
    return "{\n" + ",\n".join(lines) + "\n}\n"


def scenario_values(content: bytes) -> dict[str, Any]:
    """Return a file's values by name, unchecked, so that command-line flags can replace them."""
    return parse_document(content, "scenario", VERSION)


def stored_scenario(values: Mapping[str, Any]) -> Scenario:
    """Check a file's values, and return their scenario.

    Parameters that are `null` are dropped first, so one that belongs to another page is no error.
    """
    return Scenario(**without_nulls(values))


def read_scenario(path: str | Path) -> Scenario:
    """Return the scenario in a file, or raise an `InputError` that names the file and the cause."""
    with blamed_on(str(path)):
        return stored_scenario(scenario_values(read_bytes(Path(path))))
