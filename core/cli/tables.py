"""`metabounds table` and `metabounds formula`: CSV on standard output."""

import argparse
import sys
from functools import partial

from ..bounds.catalogue import BOUNDS
from ..page_settings import APPEARANCE, PAGES
from ..scenario import Scenario, parameters_of
from ..tables import table
from ..views.promises import Promise, promise
from ..wording import listed
from .flags import Commands, add_flags, notice, scenario_from

_COMMANDS = (
    ("table", "compare", None, "Print the true loss and the bounds in a Bernoulli environment."),
    ("formula", "formulas", "formulas", "Print the PAC-Bayes bounds for your own numbers."),
)


def add_commands(commands: Commands) -> None:
    for name, flags_of, page, summary in _COMMANDS:
        parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        parameters = parameters_of(flags_of).values()
        unused = APPEARANCE + PAGES[flags_of].of_figures
        add_flags(parser, (kind for kind in parameters if kind.name not in unused))
        add_parts_flag(parser)
        parser.set_defaults(run=partial(_print_table, page=page))


def add_parts_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--parts", action="store_true", help="Add each bound's environment and task parts."
    )


def _print_table(options: argparse.Namespace, page: str | None) -> None:
    scenario = scenario_from(options, page)
    warn_of_no_guarantee(scenario)
    table(scenario, parts=options.parts).to_csv(sys.stdout, index=False, lineterminator="\n")


def warn_of_no_guarantee(scenario: Scenario) -> None:
    for kind in (Promise.WHAT_IF, Promise.ASSUMES_INDEPENDENCE, Promise.HINDSIGHT):
        ids = [id for id in scenario.bounds if promise(BOUNDS[id], scenario, True) is kind]
        if ids:
            notice(f"{kind.value} ({listed(ids)}).")
