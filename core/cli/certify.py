"""`metabounds certify`: certificates from a table with one row a test task, or a training task.

Standard output gets one row of CSV. Standard error gets the answer, and at most four more lines.
"""

import argparse
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..analysis.certificates import certify
from ..analysis.promises import no_guarantees
from ..analysis.score_certificates import BETTING, SCORE_BOUNDS, certify_scores
from ..bounds.catalogue import FORMULA_LABELS
from ..files.documents import read_bytes
from ..readers.results import ROLES, read_results
from ..readers.scores import Scores
from ..readers.tasks import TaskTable
from ..scenario import Scenario
from ..scenario.registry import parameters_of
from ..support.errors import InputError, blamed_on
from ..support.wording import exact, listed, number
from ..topics.certify import TOPIC, declares_dependence
from ..topics.certify import training_tasks as training
from ..topics.certify.scores import DEPENDENT, comparison_of, mean_in_words, model_names, units_of
from .flags import Commands, GivenScenario, add_flags, given_scenario, notice
from .reading import add_result_flags, choices_from
from .results import write_csv
from .tables import add_parts_flag

_FLAGS = ("delta", "c1", "c2", "chi_tasks", "chi_samples", "bounds", "own_bound", "own_guarantee")
_SCORE_COLUMNS = ("n", "test_loss", "test_variance", "normal_low", "normal_high")
_COMPARISON_COLUMNS = ("n", "difference", "difference_low", "difference_high")


@dataclass(frozen=True)
class _Report:
    """What one kind of table prints: its columns, and its lines of standard error."""

    columns: dict[str, float]
    answer: str
    account: str  # what was read
    about_columns: str
    about_sizes: str = ""


def add_commands(commands: Commands) -> None:
    """Add the command and its flags."""
    summary = "Print what a table of test tasks, or of training tasks, certifies about new tasks."
    parser = commands.add_parser("certify", help=summary, description=summary, allow_abbrev=False)
    parser.add_argument(
        "file",
        metavar="FILE",
        help="CSV, TSV or xlsx, with one row a task. Test tasks have the column test_loss or "
        "test_accuracy, and training tasks have m, train_loss and kl.",
    )
    add_result_flags(parser)
    parser.add_argument(
        "--kl-env",
        metavar="K",
        help="KL(hyper-posterior ‖ hyper-prior), in nats. Training tasks need it, unless the "
        "scenario gives it.",
    )
    add_flags(parser, (parameters_of(TOPIC.id)[name] for name in _FLAGS))
    add_parts_flag(parser)
    parser.set_defaults(run=_print_certificates)


def _print_certificates(options: argparse.Namespace) -> None:
    """Read the table, and print its certificates. Nothing is printed if anything is in doubt."""
    named = [id.strip().lower() for id in (options.bounds or "").split(",") if id.strip()]
    # A program's own bound keeps its column, even if it has the id of a certificate for scores.
    for_scores = [id for id in SCORE_BOUNDS if id in named and id not in FORMULA_LABELS]
    if for_scores:
        options.bounds = ",".join(id for id in named if id not in for_scores) or None
    wants_training = options.bounds or options.kl_env is not None or options.scenario is not None
    choices = choices_from(options, ROLES)
    with blamed_on(options.file):
        table = read_results(read_bytes(Path(options.file)), choices, not wants_training)
        if for_scores and not table.scores:
            raise InputError(f"{for_scores[0]} needs a column of test_loss or test_accuracy.")
    given = given_scenario(options, TOPIC.id, required=["kl_env"] if table.tasks else [])

    reports, unused = [], [table.left_out]
    if table.tasks:
        reports.append(_training_report(table.tasks, given, named, options.parts))
    if table.scores:
        reports.append(_score_report(table.scores, given.scenario, for_scores))
    if not table.tasks and (options.bounds or options.parts or options.kl_env is not None):
        unused.append("Test tasks use no --kl-env, no --parts, and no bound for training tasks.")
    columns: dict[str, float] = {}
    for report in reports:
        columns |= {name: x for name, x in report.columns.items() if name not in columns}
    # A table of both kinds leads with its test tasks, unless only other bounds were asked for.
    headline = reports[0] if options.bounds and not for_scores else reports[-1]
    lines = (
        [headline.answer],
        [report.account for report in reports],
        [report.about_columns for report in reports],
        [report.about_sizes for report in reports],
        [*unused, *given.notices],
    )
    notice(*filter(None, map(_one_line, lines)))
    write_csv(sys.stdout, columns, [columns.values()])


def _training_report(
    tasks: TaskTable, given: GivenScenario, named: Sequence[str], with_parts: bool
) -> _Report:
    """Return the PAC-Bayes bounds. One that has no guarantee stays empty, unless it is `named`."""
    scenario = training.as_formulas(given.scenario, tasks)
    if scenario.chi_tasks > 1 and "chi_samples" not in given.names:
        chi = given.scenario.parameters["chi_tasks"].text(scenario.chi_tasks)
        raise InputError(
            f"With chi_tasks = {exact(scenario.chi_tasks)}, say whether the tasks share samples. "
            f"Give --chi-samples {chi} if they may, or --chi-samples 1 if every task has its own."
        )
    empty = [id for id in training.without_guarantee(scenario) if id not in named]
    found = certify(tasks, scenario.replace(bounds=[x for x in scenario.bounds if x not in empty]))

    columns = {name: scenario[name] for name in ("n", "m", "train_loss", "kl_env", "kl_task")}
    columns |= dict.fromkeys(scenario.bounds, math.nan)
    if with_parts:
        for id in scenario.bounds:
            columns |= dict.fromkeys((f"{id}_env_part", f"{id}_task_part"), math.nan)
    for id, bound in found.bounds.items():
        columns[id] = float(bound.total[0])
        if with_parts:
            columns[f"{id}_env_part"] = float(bound.environment[0])
            columns[f"{id}_task_part"] = float(bound.task[0])

    about = ["The best column, taken after seeing them, is no guarantee."] * (len(found.bounds) > 1)
    if empty:
        verb = "is" if len(empty) == 1 else "are"
        about += [f"{listed(empty)} {verb} empty, because {training.why_no_guarantee(scenario)}."]
    about += [*no_guarantees(found.scenario), *training.unmet_conditions(found)]
    answer, sizes = training.answer(found, False), training.size_rules_in_words(found, False)
    return _Report(columns, answer, tasks.account, " ".join(about), sizes)


def _score_report(scores: Scores, scenario: Scenario, named: Sequence[str]) -> _Report:
    """Return the certificates of test tasks that are `named`, or all of them if none is."""
    if declares_dependence(scenario):
        raise InputError(
            f"{DEPENDENT} Leave out --chi-tasks and --chi-samples, and name a column that groups "
            "the rows which depend on each other: --columns group=HEADING."
        )
    if scores.against is not None:
        return _comparison_report(scores, scenario.delta, named)
    found, units = certify_scores(scores.losses, scenario.delta, scores.groups), units_of(scores)
    ids = named or list(SCORE_BOUNDS)
    columns = {name: getattr(found, name) for name in _SCORE_COLUMNS}
    columns |= {id: value for id, value in found.bounds.items() if id in ids}
    about = mean_in_words(found, units)
    if units.is_accuracy or units.is_percent:
        about += " The columns are losses from 0 to 1, and an accuracy is 1 minus its loss."
    return _Report(columns, f"{found.sentence(units, ids[0])} {found.scope}", scores.account, about)


def _comparison_report(scores: Scores, delta: float, named: Sequence[str]) -> _Report:
    """Return the interval for the difference between two models, which betting alone gives."""
    if others := [id for id in named if id != BETTING]:
        raise InputError(f"--compare uses {BETTING} alone. Leave {listed(others)} out of --bounds.")
    found, units = comparison_of(scores, delta), units_of(scores)
    return _Report(
        {name: getattr(found, name) for name in _COMPARISON_COLUMNS},
        f"{found.sentence(units, model_names(scores))} {found.scope}",
        scores.account,
        f"The mean difference on the {found.counted} is {number(found.difference)}. The columns "
        "are fractions, and each end of the interval is a betting certificate at δ/2.",
    )


def _one_line(texts: Sequence[str]) -> str:
    """Return the texts as one line, even if a heading that they quote has a line break."""
    return " ".join(" ".join(texts).split())
