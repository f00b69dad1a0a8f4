"""`metabounds table` and `metabounds formula`: CSV on standard output."""

import argparse
import sys
from functools import partial

from ..analysis.applicability import empty_cells
from ..topics import compare, formulas
from ..topics.lookup import topic_of
from .flags import Commands, add_flags, flags_of, notice, scenario_from
from .results import write_csv

_COMMANDS = (
    ("table", compare.TOPIC, "Print a problem's true loss and the bounds on it."),
    ("formula", formulas.TOPIC, "Print the PAC-Bayes bounds for your own numbers."),
)
# These change no number of a table.
_APPEARANCE = {"page", "figure", "title", "present", "controls", "show", "ghosts", "drag"}
_APPEARANCE |= {"xrange", "yrange", "xscale", "yscale"}


def add_commands(commands: Commands) -> None:
    for name, topic, summary in _COMMANDS:
        parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        unused = (*_APPEARANCE, *(kind.name for kind in topic.of_figures))
        add_flags(parser, (kind for kind in flags_of(topic.id).values() if kind.name not in unused))
        add_parts_flag(parser)
        # `table` keeps a scenario file's own page.
        parser.set_defaults(run=partial(_print_table, page=topic.route or None))


def add_parts_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--parts", action="store_true", help="Add each bound's environment and task parts."
    )


def _print_table(options: argparse.Namespace, page: str | None) -> None:
    """Print the table as CSV, and say on standard error why any of its cells are empty."""
    scenario = scenario_from(options, page)
    found = topic_of(scenario).table(scenario, options.parts)
    notice(*found.notices, *empty_cells(scenario, found.columns))
    rows = zip(*(column.tolist() for column in found.columns.values()), strict=True)
    write_csv(sys.stdout, found.columns, rows)
