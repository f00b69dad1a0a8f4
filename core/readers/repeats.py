"""Rows that are not independent tasks: one task's seeds or epochs, or a running mean.

Such rows raise n or hide the tasks' variance, and so make every certificate too small. The columns
that label the rows show repeats, and the order of the scores shows a log. The user answers by
naming groups, or by saying that every row is a different task.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..support.arrays import Floats
from ..support.errors import quoted
from .cells import cell_text
from .headers import heading_key, heading_says
from .questions import Question, some_rows
from .tables import NAMING_ROLES, Table
from .workbooks import UNCALCULATED

_MOST_COMPARED = 30  # columns
_MEASURED = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*(e[-+]?\d+)? ?%?|[-+]?[\d.,]+(e[-+]?\d+| ?%)", re.I)
_WHOLE = re.compile(r"[0-9]{1,15}(\.0)?")
# Whole headings, as `heading_key` gives them.
_TASKS = re.compile(r"(test)?(task|episode|dataset|subject|client)(s|id|name|idx|index|number)?")
_ROW_NUMBERS = re.compile(r"(unnamed:\d+|index)?")
_STEPS = re.compile(r"(global|train(ing)?)?(epoch|step|iter|iteration|checkpoint|ckpt|round)")
# Words in a heading.
_REPETITIONS = "seed|epoch|run|trial|rep|repeat|model|method|metric|checkpoint"
_SIZES = "n|size|samples|count|total|correct|queries"

_FEWEST_NUMBERS = 12  # that have to come again before rows count as copies
_ODDS = 1e6  # against independent tasks, from which the scores' order raises a question
_ROUNDING = 0.005


def label_places(table: Table) -> list[int]:
    """Return the places of the columns that label the rows, the likeliest to name them first.

    They are the columns for task and group, and those of words or whole numbers that stand before
    the results. A table that has none of these may have its names after its results.
    """
    places = table.header.places
    first_result = min(place for role, place in places.items() if role not in NAMING_ROLES)
    keys = [at for at in _key_places(table) if not heading_says(table.header.labels[at], _SIZES)]
    leading = sorted((at for at in keys if at < first_result), key=lambda at: _is_index(table, at))
    named = [places[x] for x in NAMING_ROLES if x in places and any(table.names(places[x]))]
    later = (at for at in keys if not _WHOLE.fullmatch(table.names(at)[0]))
    return named + leading or [at for at in later if _mostly_differ(table.names(at))][:1]


def filled_down(names: Sequence[str]) -> Sequence[str]:
    """Return names in which each empty one repeats the name above, if over a third are empty."""
    if not names[0] or names.count("") <= len(names) / 3:
        return names
    filled = list(names)
    for index in range(1, len(filled)):
        filled[index] = filled[index] or filled[index - 1]
    return filled


def check_repeats(table: Table) -> None:
    """Ask if a column says that a task has several rows, or that the rows are training steps."""
    places, labels = table.header.places, table.header.labels
    if table.choices.vouches_for_rows or "group" in places:
        return
    candidates, count = label_places(table), len(table.rows)
    columns = {at: filled_down(table.names(at)) for at in (*candidates, *_key_places(table))}
    sizes = {at: len(set(names)) for at, names in columns.items()}
    repeating = [at for at in columns if 1 < sizes[at] < count and not _sets_m(table, at)]
    naming = [at for at in candidates if sizes[at] == count and not _is_index(table, at)]
    if sizes.get(places.get("task", -1), count) < count:
        raise _repeated(table, places["task"], columns, repeating)

    def says_tasks(place: int) -> bool:
        return bool(_TASKS.fullmatch(heading_key(labels[place])))

    def is_suspect(place: int) -> bool:
        partners = [at for at in repeating if _cross(columns[place], columns[at])]
        if any(heading_says(labels[at], _REPETITIONS) for at in partners):
            return True
        if naming:  # other columns then only describe the tasks, unless they are called tasks
            return says_tasks(place) and not any(
                heading_says(labels[at], "tasks?") for at in naming
            )
        return (
            says_tasks(place)
            or bool(partners)
            or (
                place in candidates[:2]
                and (place < max(places.values()) or sizes[place] <= count / 2)
            )
        )

    if suspects := [place for place in repeating if is_suspect(place)]:
        likeliest = max(
            suspects,
            key=lambda at: (says_tasks(at), not heading_says(labels[at], _REPETITIONS), sizes[at]),
        )
        raise _repeated(table, likeliest, columns, repeating)
    steps = [at for at in columns if sizes[at] > 1 and _STEPS.fullmatch(heading_key(labels[at]))]
    if steps and "task" not in places and set(naming) <= set(steps):
        text = (
            f"Column {quoted(labels[steps[0]])} suggests that {_all_rows(table)} are a log of "
            "epochs or training steps. A certificate needs one row a task, with its final values."
        )
        raise Question("order", text, [table.choices.every_row_a_task()], table.rows)


def check_copies(table: Table, columns: Sequence[Floats]) -> None:
    """Ask if unnamed rows all come twice or more, as when a table is pasted under itself."""
    if table.choices.vouches_for_rows or any(
        not _is_index(table, place) for place in label_places(table)
    ):
        return
    numbers = list(zip(*(column.tolist() for column in columns), strict=True))
    counts = Counter(numbers)
    if math.gcd(*counts.values()) > 1 and len(counts) * len(columns) >= _FEWEST_NUMBERS:
        rows = _later_rows(table, numbers)
        text = (
            f"An earlier row's numbers come again in {some_rows(rows)}. A copy that counts as a "
            "task would make the certificates too small."
        )
        answers = [table.choices.skipping(rows), table.choices.every_row_a_task()]
        raise Question("repeats", text, answers, rows)


def check_order(table: Table, role: str, scores: Floats) -> None:
    """Ask if test scores, from 0 to 1, are in an order that independent tasks would not have."""
    steps = np.diff(scores)
    if table.choices.vouches_for_rows or (steps >= 0).all() or (steps <= 0).all():
        return  # sorting explains any likeness of neighbours
    if _is_running_mean(scores):
        finding = (
            "looks like a running mean, as progress logs print it. It varies less than the tasks "
            "do, and would give a false certificate. Give each task's own score."
        )
    elif "group" not in table.header.places and _has_few_runs(scores):
        finding = (
            "has neighbouring rows that are far more alike than independent tasks would be. They "
            "may be a running mean, a log of epochs, or several methods or numbers of shots, and "
            "the certificates would then be false."
        )
    else:
        return
    text = f"Column {table.label(role)}, in {_all_rows(table)}, {finding}"
    raise Question("order", text, [table.choices.every_row_a_task()], table.rows)


def _key_places(table: Table) -> list[int]:
    """Return the columns without a role that hold words or whole numbers, and no measurements."""
    top = [table.body[number] for number in table.rows[:20]]
    places = []
    for place in table.other_places():
        texts = [cell_text(row[place]) for row in top if place < len(row)]
        is_measured = any(_MEASURED.fullmatch(text[:50]) for text in texts)
        if any(texts) and not is_measured and UNCALCULATED not in texts:
            places.append(place)
        if len(places) == _MOST_COMPARED:
            break
    return places


def _is_index(table: Table, place: int) -> bool:
    """Return whether a column only numbers the file's rows, as pandas' index does."""
    is_unnamed = _ROW_NUMBERS.fullmatch(heading_key(table.header.cells[place]))
    return bool(is_unnamed and _WHOLE.fullmatch(table.names(place)[0]))


def _mostly_differ(names: Sequence[str]) -> bool:
    """Return whether most rows have a name that no other row has."""
    return len(set(names)) > len(names) / 2


def _sets_m(table: Table, place: int) -> bool:
    """Return whether a column of numbers is about m, or has rows of one value that differ in m.

    Neither can name training tasks, since a task has one sample size.
    """
    names = table.names(place)
    if "m" not in table.header.places or not _WHOLE.fullmatch(names[0]):
        return False
    pairs = set(zip(names, table.names(table.header.places["m"]), strict=True))
    return len(pairs) > len(set(names)) or heading_says(table.header.labels[place], "shots?|ways?")


def _cross(first: Sequence[str], second: Sequence[str]) -> bool:
    """Return whether each value of one column comes once with nearly each value of another."""
    count = len(first)
    return len(set(zip(first, second, strict=True))) == count and (
        count >= 0.8 * len(set(first)) * len(set(second))
    )


def _repeated(
    table: Table, place: int, columns: dict[int, Sequence[str]], repeating: Sequence[int]
) -> Question:
    """Return the question about the tasks that the column at this place repeats."""
    names, labels, choices = columns[place], table.header.labels, table.choices
    rows, label = _later_rows(table, names), labels[place]
    name = names[table.rows.index(rows[0])]
    partner = next((at for at in repeating if _cross(names, columns[at])), None)
    text = (
        f"The {len(names):,} rows seem to repeat tasks: column {quoted(label)} has only "
        f"{len(set(names)):,} different value{'s' * (len(set(names)) > 1)}"
        + (f", once for each {quoted(labels[partner])}" if partner is not None else "")
        + f". {quoted(name)} is in row {table.rows[names.index(name)]} and again in row {rows[0]}. "
        "Repeats would make the certificates too small."
    )
    answers = []
    if "group" in table.header.roles.names:
        answers.append(choices.answer(f"Average each {quoted(label)}", columns={"group": label}))
    if len(rows) <= 100:  # or the flag would fill the screen
        answers.append(
            choices.answer(f"Keep the first row of each {quoted(label)}", skip_rows=rows)
        )
    return Question("repeats", text, [*answers, choices.every_row_a_task()], rows)


def _later_rows(table: Table, keys: Sequence[object]) -> list[int]:
    """Return the numbers of the rows whose key an earlier row has too."""
    firsts: dict[object, int] = {}
    return [n for n, key in zip(table.rows, keys, strict=True) if firsts.setdefault(key, n) != n]


def _all_rows(table: Table) -> str:
    """Return words such as “rows 2 to 41”."""
    return f"rows {table.rows[0]} to {table.rows[-1]}"


def _is_running_mean(values: Floats) -> bool:
    """Return whether undoing a running mean gives possible scores, and explains the column better.

    If vₖ is the mean of k scores, the k-th score is k·vₖ − (k − 1)·vₖ₋₁. For independent values,
    that magnifies the spread about k times. For a running mean it magnifies it far less. The test
    is the ratio of the two explanations' normal likelihoods.
    """
    count, k = len(values), np.arange(1, len(values) + 1)
    scores = np.diff(k * values, prepend=0)
    is_possible = (np.abs(scores - 0.5) <= 0.5 + 2 * k * _ROUNDING).all()
    log_odds = math.lgamma(count + 1) - count * math.log(scores.std() / values.std())
    # Scores that are nearly all alike, such as one failure among successes, are far from normal.
    is_varied = len(set(values[:20].tolist())) > min(count, 20) / 3
    return bool(is_possible and is_varied and log_odds > math.log(_ODDS) / 2)


def _has_few_runs(values: Floats) -> bool:
    """Return whether the scores above the median stand together in very few runs.

    This is Wald and Wolfowitz's test. In a random order of n values, h of which are high, the
    chance of r runs of high ones is C(h − 1, r − 1) C(n − h + 1, r) / C(n, h).
    """
    median = np.median(values)
    is_high = max(values > median, values >= median, key=np.var)  # ties go to the smaller side
    count, high = len(values), int(is_high.sum())
    runs = np.arange(1, np.count_nonzero(np.diff(is_high.astype(int), prepend=0) == 1) + 1)
    log_factorials = np.r_[0, np.log(np.arange(1, count + 2)).cumsum()]

    def log_choose(n: int, k: np.ndarray | int) -> Floats:
        return np.asarray(log_factorials[n] - log_factorials[k] - log_factorials[n - k])

    logs = log_choose(high - 1, runs - 1) + log_choose(count - high + 1, runs)
    return bool(np.exp(logs - log_choose(count, high)).sum() < 1 / _ODDS)
