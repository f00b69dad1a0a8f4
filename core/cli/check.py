"""`metabounds check`: the search for a setting that breaks a bound."""

import argparse
import sys

from ..analysis.checking.search import SECONDS, search_for
from ..bounds.user import TYPED_ID
from ..scenario import Scenario, bounds_of
from ..scenario.registry import PROBLEMS
from ..scenario.setting import shared_setting
from ..scenario.typed_bound import TYPED
from ..support.errors import InputError
from ..topics.coverage import TOPIC
from .flags import Commands, add_flags, flags_of, notice, scenario_from
from .progress import showing_progress
from .results import write_csv


def add_commands(commands: Commands) -> None:
    summary = "Search for a setting that breaks a bound."
    parser = commands.add_parser(
        "check", help=summary, allow_abbrev=False,
        description=f"{summary} It prints the simplest as CSV and exits with 1, or exits with 0 if "
        "it finds none. A parameter that a flag gives is held at that value.",
    )  # fmt: skip
    parser.add_argument(
        "--bounds", metavar="ID", nargs="+", action="extend",
        help="The bounds to check. Default: your own, from --own-bound or --plugin.",
    )  # fmt: skip
    parser.add_argument(
        "--seconds", metavar="X", help=f"{SECONDS.help} Default: {SECONDS.default:g}."
    )
    declared = flags_of(TOPIC.id)
    add_flags(parser, (declared[name] for name in _names()))
    parser.set_defaults(run=_check)


def _names() -> list[str]:
    settings = (shared_setting(Scenario(page=TOPIC.id, problem=id)) for id in PROBLEMS)
    every = [name for setting in settings for name in setting]
    return list(dict.fromkeys([*(kind.name for kind in TYPED), *every, "seed"]))


def _check(options: argparse.Namespace) -> int:
    flags = {name: x for name in _names() if (x := getattr(options, name)) is not None}
    saved = scenario_from(argparse.Namespace(scenario=options.scenario), TOPIC.id)
    if options.bounds:
        flags["bounds"] = [id for word in options.bounds for id in word.split(",") if id.strip()]
    else:
        typed = saved.replace(**{TYPED_ID: flags.get(TYPED_ID, saved[TYPED_ID])})
        flags["bounds"] = [id for id, bound in bounds_of(typed).items() if bound.is_claimed]
    search = search_for(saved, flags, options.seconds)
    with showing_progress() as show:
        for share in search.steps():
            if share:
                show(f"{share:4.0%} of the settings tried")
    findings = search.findings()
    if not any(finding.tried for finding in findings):
        raise InputError(" ".join(finding.words for finding in findings))
    notice(*(finding.words for finding in findings))
    rows = [finding.row() for finding in findings if finding.broken]
    if rows:
        header = sorted(dict.fromkeys(name for row in rows for name in row), key="link".__eq__)
        write_csv(sys.stdout, header, ([row.get(name, "") for name in header] for row in rows))
    return int(bool(rows))
