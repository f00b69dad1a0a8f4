"""A user's results, for `certify`: a table of training tasks, of test tasks' scores, or of both.

This module decides from the header and the user's choices which kind of table a file holds.
`tasks` and `scores` then read it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..support.errors import InputError, quoted
from .cells import are_numbers, cell_text
from .grids import Grid, table_grids
from .headers import MOST_ANSWERS, Header, check_header, find_header, lone_column, some_headings
from .questions import SCORE_ROLES, Choices, Preview, Question, Roles, previewed
from .scores import (
    COMPARED,
    SCORED,
    Scores,
    all_unseen,
    is_spread,
    likely_headings,
    scores_of,
    suggests,
)
from .tables import NAMING_ROLES, Table, preview_under, table_under
from .tasks import MOST_TASKS, TRAINING, TaskTable, tasks_of

# Every role that --columns can give.
ROLES = Roles(TRAINING.required, (*SCORE_ROLES, *NAMING_ROLES))
# The roles of each kind of table, by the name that `Choices.kind` uses.
KINDS = {"training": TRAINING, **SCORED}
UNDECIDED = Roles(())


@dataclass(frozen=True)
class Results:
    """A record of what a table holds. It has training tasks, test scores, or both."""

    tasks: TaskTable | None
    scores: Scores | None
    preview: Preview
    left_out: str = ""  # why the scores beside training tasks were not used


def read_results(
    content: bytes, choices: Choices | None = None, scores_first: bool = False
) -> Results:
    """Return the results in a CSV, TSV or xlsx file, or raise a `Refusal` or a `Question`.

    With `scores_first`, a table that has both kinds of result is read for its scores alone.
    """
    choices = choices or Choices()
    header = _header(table_grids(content, MOST_TASKS), choices, scores_first)
    table = table_under(header, most=MOST_TASKS, of="tasks")
    with previewed(table.preview):
        if header.roles is TRAINING:
            return _with_training_tasks(table)
        scores = scores_of(table)
        _check_unseen(table)
    unit = "percent" if scores.is_percent else "fraction"
    return Results(None, scores, replace(table.preview(), unit=unit))


def _header(grids: Sequence[Grid], choices: Choices, scores_first: bool) -> Header:
    """Return the table's header, whose roles say what kind of table it is, or ask what it is."""
    kinds = _possible_kinds(choices, scores_first)
    lone = None
    if kinds[0] is not COMPARED and kinds != [TRAINING]:
        lone = lone_column(grids, choices, lambda x: any(suggests(x, role) for role in SCORED))
    header = lone or find_header(grids, kinds, choices)
    readings = [replace(header, roles=roles) for roles in kinds]
    if complete := [reading for reading in readings if not reading.lacking]:
        return complete[0]
    likely = {
        role: likely_headings(header.labels, role) for role in SCORED if SCORED[role] in kinds
    }
    if lone and len(kinds) == 1:
        likely = {role: [_lone_label(lone)] for role in likely}
    guesses = [(role, x) for role in likely if role not in choices.columns for x in likely[role]]
    training = replace(header, roles=TRAINING)
    has_kl = any("kl" in label.casefold() for label in header.labels)
    is_training = not lone and (has_kl or training.matches.keys() & set(TRAINING.required))
    # A looser heading counts only on the user's word, or if no other column could hold scores.
    if len(guesses) == 1 and (
        lone or choices.kind or (not is_training and _numeric_labels(header) == [guesses[0][1]])
    ):
        ((role, label),) = guesses
        return replace(header, roles=SCORED[role], choices=choices.updated(columns={role: label}))
    if len(kinds) == 1 or any(choices.columns.get(role) for role in SCORED):
        return next(
            reading for reading in readings if reading.roles is not TRAINING or len(kinds) == 1
        )
    if is_training:
        return training
    with previewed(lambda rows: preview_under(replace(header, roles=UNDECIDED))):
        raise _which_scores(header, guesses, bool(lone))


def _possible_kinds(choices: Choices, scores_first: bool) -> list[Roles]:
    """Return the kinds of table that the user's choices allow, with the preferred one first."""
    if choices.compare:
        return [COMPARED]
    if choices.kind:
        return [KINDS[choices.kind]]
    chosen = [roles for role, roles in SCORED.items() if choices.columns.get(role)]
    scored = chosen or list(SCORED.values())
    if choices.columns.get("group") or (scores_first and chosen):
        return scored
    if not scores_first and choices.columns.keys() & set(TRAINING.required):
        return [TRAINING]
    return [*scored, TRAINING] if scores_first else [TRAINING, *scored]


def _which_scores(header: Header, guesses: Sequence[tuple[str, str]], is_lone: bool) -> Question:
    """Return the question which column holds the scores, and whether they are losses."""
    if is_lone:
        labels = [_lone_label(header)]
        start = f"The one column, {quoted(labels[0])}," if header.number else "The file"
        text = f"{start} does not say whether it holds test tasks' losses or accuracies."
    else:
        labels = _numeric_labels(header)
        start = f"Row {header.number} has" if header.number else "The file has no header, and so"
        text = (
            f"{start} neither m, train_loss and kl for training tasks, nor test_loss or "
            f"test_accuracy for test tasks, only {some_headings(header.headings)}. Which column "
            "holds the test scores?"
        )
    options = sorted(guesses, key=lambda guess: guess[0]) or [
        (role, label) for label in labels for role in reversed(SCORE_ROLES)
    ]
    answers = [
        header.choices.answer(f"{quoted(label)} holds {SCORE_ROLES[role]}", columns={role: label})
        for role, label in options[:MOST_ANSWERS]
    ]
    return Question(text, answers)


def _numeric_labels(header: Header) -> list[str]:
    """Return the labels of the columns that could hold scores, to judge by the table's top.

    Columns of whole numbers mostly count something, so they are offered only if there is no other.
    """
    columns = zip(*preview_under(header).rows.values(), strict=True)
    numeric = {
        x: cells
        for x, cells in zip(header.labels, columns, strict=False)
        if all(are_numbers(cells)) and not is_spread(x)
    }
    measured = [label for label, cells in numeric.items() if not all(map(str.isdecimal, cells))]
    return measured or list(numeric)[1:] or list(numeric) or header.labels[::-1]


def _lone_label(header: Header) -> str:
    """Return the label of a lone column, which may stand after empty ones or its rows' numbers."""
    row = next(row for _, row in header.below() if any(map(cell_text, row)))
    place = max(place for place, cell in enumerate(row) if cell_text(cell))
    return header.labels[min(place, len(header.labels) - 1)]


def _with_training_tasks(table: Table) -> Results:
    """Return a table's training tasks, and the test scores beside them if it has usable ones."""
    tasks, choices = tasks_of(table), table.choices
    chosen = [role for role in SCORED if choices.columns.get(role)]
    for role in chosen or SCORED:
        header = replace(table.header, roles=SCORED[role])
        if header.lacking and not chosen:
            continue
        try:
            check_header(header)
            beside = Table(header, table.body)
            scores = scores_of(beside)
        except InputError as error:
            if chosen:
                raise
            cause = error.text
            return Results(
                tasks, None, table.preview(), f"There is no hold-out certificate. {cause}"
            )
        _check_unseen(beside)
        return Results(tasks, scores, table.preview())
    return Results(tasks, None, table.preview())


def _check_unseen(table: Table) -> None:
    """Ask about scores whose rows also have a training loss and a KL, as training tasks do."""
    choices, roles = table.choices, table.header.roles.required
    training = replace(table.header, roles=TRAINING)
    if "unseen" in choices.confirmed or not {"train_loss", "kl"} <= training.matches.keys():
        return
    text = (
        "The rows have train_loss and kl beside their test scores. If the meta-learner was trained "
        "on these tasks, their test scores give no certificate."
    )
    answers = [all_unseen(table)]
    if table.header.roles is not COMPARED and not choices.kind.startswith("test"):
        words = "They are training tasks: ignore the test scores"
        answers.insert(0, choices.answer(words, columns={roles[0]: ""}))
    raise Question(text, answers)
