"""`metabounds classify`: minimise a bound on MNIST tasks, and certify new ones."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ..scenario.registry import parameters_of
from ..support.errors import blamed_on
from ..topics.classification import TOPIC
from ..topics.classification.parameters import TRAINING
from .flags import Commands, add_flags, notice, scenario_from
from .progress import print_run
from .results import write_csv

if TYPE_CHECKING:
    from ..topics.classification.results import Measured

_COLUMNS = ("test_bound", "test_error", "meta_bound", "mean_network_error", "train_error", "kl")


def add_commands(commands: Commands) -> None:
    summary = "Meta-train on MNIST by minimising a bound, and certify the error on new tasks."
    parser = commands.add_parser("classify", help=summary, description=summary, allow_abbrev=False)
    parser.add_argument(
        "--data",
        metavar="FOLDER",
        help="The full MNIST in place of the 5,000 shipped images: a folder with its four IDX "
        "files, gzipped or not.",
    )
    names = (*TRAINING, "sweep", "points")
    add_flags(parser, (parameters_of(TOPIC.id)[name] for name in names))
    parser.set_defaults(run=_print_results)


def _print_results(options: argparse.Namespace) -> None:
    from ..topics.classification.experiment import run

    scenario = scenario_from(options, TOPIC.id)
    data = None if options.data is None else _folder(options.data)
    print_run(run, scenario, data, _write)


def _write(measured: "Measured", file: TextIO) -> None:
    from ..topics.classification.results import FRESH_MEASURES
    from ..topics.classification.words import command_notices

    scenario = measured.scenario
    notice(*command_notices(measured))
    swept = [scenario.sweep.name] if scenario.sweep else []
    columns = (*_COLUMNS, *FRESH_MEASURES)
    header = ["method", *swept, *(name + end for name in columns for end in ("", "_ci"))]
    rows = []
    for row in measured.rows:
        values = [value for name in columns for value in (row[name].mean, row[name].margin)]
        rows.append([row.method, *([row.swept] if swept else []), *values])
    write_csv(file, header, rows)


def _folder(name: str) -> bytes:
    from ..readers.images import folder_pools

    with blamed_on(f"--data {name}"):
        pools = folder_pools(Path(name))
    sizes = [f"{len(pool):,}" for pool in pools]
    notice("Images: {} for meta-training, {} for new tasks and {} for testing.".format(*sizes))
    if shared := pools.shared_images():
        notice(
            f"Images found in more than one of these sets: {shared:,}. If they are copies, the "
            "test errors are too low, so unseen_certificate is left empty. The other certificates "
            "still hold, but only for these sets."
        )
    return pools.packed()
