"""Entering a user's problem, under names that clash with nothing on its pages."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..bounds.catalogue import BOUNDS
from ..bounds.parameters import INPUTS, Sizes
from ..problems.simulated.problem import Simulated, Simulation, resized, slider
from ..problems.simulated.runs import RunOnce
from ..support.errors import InputError, blamed_on, quoted
from ..support.memo import clear_caches
from ..support.parameters import Number
from .registry import PARAMETERS, PROBLEMS, SCHEMAS, enter, parameters_of
from .scenario import Scenario

_NAME = re.compile(r"[a-z][a-z0-9_]*")
_SIZES = {size.name: size for size in (Sizes.n, Sizes.m)}
# Beside the pages' parameters: the commands' flags, tables' columns, and other controls.
_RESERVED = {
    *("help", "plugin", "scenario", "parts", "seconds", "output", "size", "dpi", "font", "panel"),
    *("run", "prints", "version", "true_loss", "true_gap", "failures", "value", "link"),
    *("file", "data", "columns", "features", "header", "unit", "host", "port", "folder", "lesson"),
    *("none", "preset", "caption", "pattern", Simulation.runs.name),
}


def enter_problem(
    id: str, function: RunOnce, label: str, parameters: Mapping[str, Any], statement: str
) -> None:
    """As `add_problem`."""
    is_new = isinstance(id, str) and (id not in PROBLEMS or PROBLEMS[id].is_simulated)
    if not (is_new and _NAME.fullmatch(id)):
        raise InputError(
            f"id must be a new name of lower-case letters, digits and _, not {quoted(id)}."
        )
    with blamed_on(f"The problem {id}"):
        if not callable(function):
            raise InputError(f"function must be a function, not {quoted(function)}.")
        if not isinstance(parameters, Mapping):
            raise InputError(f"parameters must be a dict, not {quoted(parameters)}.")
        sizes = {x: resized(_SIZES[x], parameters[x]) for x in parameters if x in _SIZES}
        sliders = [_slider(x, parameters[x]) for x in parameters if x not in _SIZES]
    words = (" ".join(str(text).split()) for text in (label, statement))
    problem = Simulated(id, function, next(words), next(words), sliders, sizes)
    clear_caches()  # some hold results by a problem's id
    enter([problem])


def _slider(name: object, described: Any) -> Number[Any]:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise InputError(
            f"a parameter's name must be of lower-case letters, digits and _, not {quoted(name)}."
        )
    if name in _taken():
        raise InputError(f"the name {name} is in use. Give that parameter another.")
    kind = slider(name, described, "a parameter of the problem")
    # Another problem, or a page that takes none, may have this name. No scenario holds both.
    first = PARAMETERS.get(name)
    return replace(kind, declaration=first and (first.declaration or first))


def _taken() -> set[str]:
    usual = next(iter(PROBLEMS.values()))
    pages = (parameters_of(id) for id, topic in SCHEMAS.items() if topic.takes_problem)
    of_pages = {name for page in pages for name in page} - {x.name for x in usual.parameters}
    return of_pages | {*_RESERVED, *INPUTS, *BOUNDS, *dir(Scenario)}
