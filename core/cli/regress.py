"""`metabounds regress`: GOHP beside PACOH's weight, MAML and no meta-learning."""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ..files.documents import read_bytes
from ..learning.regression.tasks import RegressionSetting
from ..readers.questions import Choices
from ..readers.samples import ROLES, read_samples
from ..scenario import Scenario
from ..scenario.registry import parameters_of
from ..support.errors import InputError, blamed_on
from ..topics.regression import TOPIC
from ..topics.regression.parameters import SIMULATED, TRAINING
from .flags import Commands, add_flags, notice, scenario_from
from .progress import print_run
from .reading import add_reading_flags, choices_from
from .results import write_csv

if TYPE_CHECKING:
    from ..learning.regression.experiment import Result


def add_commands(commands: Commands) -> None:
    """Add the command `regress`, with its flags."""
    summary = "Meta-train regression priors, and print their RMSE on new tasks."
    parser = commands.add_parser("regress", help=summary, description=summary, allow_abbrev=False)
    parser.add_argument(
        "--data",
        metavar="FILE",
        help="Your own tasks, in place of --env and --n: CSV, TSV or xlsx with one row a sample, "
        "and the columns task, y and the features.",
    )
    columns = "The table's headings for task and y, such as task=Subject,y=Score."
    add_reading_flags(parser, columns, "rows", "names")
    parser.add_argument(
        "--features",
        metavar="HEADING,...",
        help="The columns to predict y from. Default: every other column of numbers.",
    )
    add_flags(parser, (parameters_of(TOPIC.id)[name] for name in (*SIMULATED, *TRAINING)))
    parser.set_defaults(run=_print_scores)


def _print_scores(options: argparse.Namespace) -> None:
    """Train on simulated tasks or on the user's table, and print each method's scores."""
    from ..topics.regression.run import run

    scenario = scenario_from(options, TOPIC.id)
    choices = choices_from(options, ROLES)
    if options.data is None and choices != Choices():
        raise InputError(
            "The flags for columns, features and rows are for a table. Give --data too."
        )
    table = None if options.data is None else _checked_table(options, scenario, choices)
    print_run(partial(run, choices=choices), scenario, table, _write)


def _write(result: "Result", file: TextIO) -> None:
    """Write a row for each method, and say on standard error what the scores rest on."""
    notice(result.basis)
    notice(*result.warnings)
    rows = ([id, s.rmse, s.se, s.sd, s.coverage] for id, s in result.scores.items())
    write_csv(file, ["method", "rmse", "rmse_se", "rmse_sd", "coverage"], rows)


def _checked_table(options: argparse.Namespace, scenario: Scenario, choices: Choices) -> bytes:
    """Return the content of the user's table, once it has been read without a question."""
    from ..learning.regression.sources import from_table
    from ..topics.regression.tasks import split_in_words

    for name in SIMULATED:
        if getattr(options, name) is not None:
            raise InputError(f"{name} is for simulated tasks. Give --{name} or --data, not both.")
    with blamed_on(options.data):
        content = read_bytes(Path(options.data))
        samples = read_samples(content, choices)
        source = from_table(samples, scenario.fill(RegressionSetting))
    notice(*(*samples.account, *source.notices, split_in_words(samples, source)))
    return content
