"""`metabounds chromatic`: the fractional chromatic number of a graph in a file."""

import argparse
from pathlib import Path

from ..files.documents import read_bytes
from ..readers.edge_lists import ROLES
from ..readers.graphs import read_graph_file
from ..support.errors import InputError, blamed_on, quoted
from .flags import Commands, notice
from .reading import add_reading_flags, choices_from


def add_commands(commands: Commands) -> None:
    """Add the command `chromatic`, with its flags."""
    summary = "Print the fractional chromatic number χ* of a dependence graph."
    parser = commands.add_parser("chromatic", help=summary, description=summary, allow_abbrev=False)
    parser.add_argument(
        "file",
        metavar="FILE",
        help="An edge list: two names a line for an edge, or one for an isolated vertex. Or GML, "
        "GraphML, DIMACS, or printed pairs.",
    )
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="Whether an edge list's first line holds headings. Without either flag, a line such "
        "as source,target does, and the command asks about one that may.",
    )
    add_reading_flags(
        parser,
        "The two columns that hold an edge's ends, by heading or by number from 1, such as "
        "source=1,target=2.",
        "names",
        "edges",
    )
    parser.set_defaults(run=_print_chi)


def _print_chi(options: argparse.Namespace) -> None:
    """Print χ*, and say on standard error what was read."""
    choices = choices_from(options, ROLES)
    if len(choices.columns) == 1:
        raise InputError("--columns must give both ends, such as source=1,target=2.")
    with blamed_on(options.file):
        found = read_graph_file(read_bytes(Path(options.file)), choices)
    from ..graphs.chromatic_number import (
        SECONDS,
        best_cover,  # SciPy's solvers are slow to import
    )

    first = "; ".join(" – ".join(map(quoted, names)) for names in found.first_read)
    notice(found.account, f"It starts: {first}.")
    cover = best_cover(found.graph)
    if not cover.optimal:
        notice(
            f"chi is an upper bound: the search for χ* stopped after {SECONDS:g} s. It is the "
            "weight of a valid cover, so the chromatic bounds hold with it."
        )
    print(f"chi\n{float(cover.weight)!r}")
