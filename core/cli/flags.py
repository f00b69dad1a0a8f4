"""Flags made from the declared parameters, and the scenario that they describe."""

import argparse
import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from ..bounds.user import TYPED_ID
from ..files.documents import read_bytes
from ..files.plugins import PLUGINS
from ..files.scenario_file import scenario_values
from ..scenario import Scenario, problem_of
from ..scenario.registry import PARAMETERS, PROBLEM, PROBLEMS, parameters_of, problem_on
from ..scenario.typed_bound import with_typed
from ..support.errors import InputError, blamed_on
from ..support.parameters import Choices, Parameter
from ..support.wording import first_few, listed

Commands: TypeAlias = "argparse._SubParsersAction[Any]"
_VALUE = re.compile(r"-[\d.]|-inf|-\w*[(*/+^]")


def add_flags(parser: argparse.ArgumentParser, parameters: Iterable[Parameter[Any]]) -> None:
    parser.add_argument(
        "--scenario", metavar="FILE", help="Values from a JSON file. Flags override them."
    )
    for parameter in parameters:
        add_flag(parser, parameter)


def add_flag(
    parser: "argparse._ActionsContainer", parameter: Parameter[Any], **options: Any
) -> argparse.Action:
    flag = _flag(parameter.name)
    return parser.add_argument(flag, metavar="X", help=help_of(parameter), **options)


def help_of(parameter: Parameter[Any]) -> str:
    text = f"{parameter.help} Allowed: {parameter.allowed}."
    if parameter.default not in (None, "", ()):
        text += f" Default: {parameter.text(parameter.default)}."
    return text.replace("%", "%%")


def flags_of(page: str) -> dict[str, Parameter[Any]]:
    """A page's parameters with any problem, each as the first problem that has it describes it."""
    found: dict[str, Parameter[Any]] = {}
    for id in PROBLEMS:
        for name, parameter in parameters_of(page, problem_on(page, id)).items():
            found.setdefault(name, parameter)
    return found


def join_negative_values(words: list[str]) -> list[str]:
    """argparse takes `-1e-3` or `-ln(n)` for a flag. Joined with `=`, it reaches our checks."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and _VALUE.match(word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


@dataclass(frozen=True)
class GivenScenario:
    """The scenario that a command's flags and file describe, and what to tell the user about it."""

    scenario: Scenario
    names: Collection[str]  # the parameters that were given a value, even if it is their default
    notices: Sequence[str]


def scenario_from(
    options: argparse.Namespace,
    page: str | None = None,
    fixed: Mapping[str, object] | None = None,
    required: Iterable[str] = (),
) -> Scenario:
    """Return the scenario of `given_scenario`, after printing its notices."""
    given = given_scenario(options, page, fixed, required)
    notice(*given.notices)
    return given.scenario


def given_scenario(
    options: argparse.Namespace,
    page: str | None = None,
    fixed: Mapping[str, object] | None = None,
    required: Iterable[str] = (),
) -> GivenScenario:
    """Return the scenario that the flags describe, on top of any file that `--scenario` names.

    Args:
        options: The command's parsed flags.
        page: The page of a command that belongs to one, whichever the file was saved from.
        fixed: The values that the command sets itself.
        required: The parameters that must be given, because they take no default here.
    """
    notices: list[str] = []
    flags = {k: v for k, v in vars(options).items() if k in PARAMETERS and v is not None}
    saved: dict[str, Any] = {}
    if options.scenario is not None:
        with blamed_on(options.scenario):
            saved = scenario_values(read_bytes(Path(options.scenario)))
    if page := page or flags.get("page"):
        saved = _moved(saved, Scenario(page=page).page, notices)
    if PROBLEM.name in flags:
        saved = _reposed(saved, flags[PROBLEM.name], notices)
    for name in required:
        if (saved | flags).get(name) is None:
            flag = _flag(name)
            raise InputError(f"{name} is required. Give {flag}, or a --scenario that has it.", name)
    flags |= fixed or {}
    if flags.get(TYPED_ID) and not saved.get(TYPED_ID):  # it joins the file's choice of bounds
        saved |= with_typed(saved)
    try:
        scenario = Scenario(**saved | flags)
    except InputError as error:
        from_file = any(name in saved and name not in flags for name in error.fields)
        raise InputError(f"{options.scenario}: {error}" if from_file else str(error)) from None
    if unused := [name for name in fixed or () if saved.get(name) is not None]:
        notices.append(f"This command does not use the scenario's {listed(unused)}.")
    notices += [*scenario.notices, *(_not_chosen(scenario, flags) if "bounds" in options else ())]
    names = [name for name, value in (saved | flags).items() if value is not None]
    return GivenScenario(scenario, names, notices)


def _not_chosen(scenario: Scenario, flags: Mapping[str, object]) -> list[str]:
    """Says so if this command was given bounds, and shows none of them."""
    if "bounds" not in scenario.parameters:
        return []
    given = [id for added in PLUGINS.values() for id in added["bounds"]]
    given += [TYPED_ID] * bool(flags.get(TYPED_ID))
    offered = [id for id in given if id in scenario.options("bounds")]
    is_used = {*scenario.bounds, scenario.get("bound")}.intersection(offered)
    text = f"To show {listed(offered, 'or')}, name it in --bounds."
    return [text] if offered and not is_used else []


def notice(*texts: str) -> None:
    for text in texts:
        print(f"metabounds: {text}", file=sys.stderr)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _reposed(saved: dict[str, Any], problem: str, notices: list[str]) -> dict[str, Any]:
    """Return the file's values that suit this problem, and add a notice of those that do not."""
    if saved.get(PROBLEM.name, PROBLEM.default) == PROBLEM.parse(problem):
        return saved
    try:
        before = Scenario(**saved)
    except InputError:  # it is reported with the file's name, unless the flags mend it
        return saved
    kept = before.replace(problem=problem).changes() if problem_of(before) else saved
    if dropped := [name for name in before.changes() if name not in (*kept, PROBLEM.name)]:
        notices.append(f"This problem does not use the file's {listed(dropped)}.")
    return kept


def _moved(saved: Mapping[str, Any], page: str, notices: list[str]) -> dict[str, Any]:
    """Return the file's values that this page can use, and add a notice of those that it cannot.

    Another page's choice of bounds is kept only if neither page takes a problem and both offer
    the same bounds.
    """
    ours, saved_on = flags_of(page), Scenario(page=saved.get("page", page)).page
    shared = set(ours)
    if saved_on != page:
        shared -= {"figure", "ghosts", "drag", "controls"}
        lists = [flags.get("bounds") for flags in (ours, flags_of(saved_on))]
        offered = [kind.options if isinstance(kind, Choices) else None for kind in lists]
        if problem_on(page) or problem_on(saved_on) or offered[0] != offered[1]:
            shared.discard("bounds")
    dropped = [name for name in saved if name in PARAMETERS and name not in shared]
    if dropped:
        notices.append(f"The {page} page does not use the file's {first_few(dropped, 12, str)}.")
    return {name: value for name, value in saved.items() if name not in dropped} | {"page": page}
