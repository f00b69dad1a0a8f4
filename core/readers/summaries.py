"""Rows that summarise other rows, such as a mean, and would pass for one more task.

Three signs lead to a question: the row's name suggests a summary, its name breaks the pattern of
the other names, or its numbers are the mean or the sum of its neighbours'. The user answers by
leaving the rows out, or by saying that every row counts.
"""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from ..support.arrays import Floats
from ..support.errors import quoted
from ..support.wording import first_few
from .cells import cell_text
from .questions import Kind, Question, some_rows
from .repeats import filled_down, label_places
from .tables import Table

# These words suggest a summary wherever they stand in a name.
_CLEAR_WORDS = (
    r"(?:sub)?totals?|means?|averages?|avg|median|overall|std(?:d?ev|err)?|stdev|aggregated?"
    r"|standard (?:deviation|error)|confidence interval|\d\d ?% ?ci|ci ?\d\d"
    r"|summe|gesamt|mittelwert|durchschnitt|moyenne|promedio|média|平均|合計|合计|总计"
)
# These do so only as a whole name, since a task may well be called “sum of digits”.
_WHOLE_NAMES = r"sum|summary|all(?: \w+s)?|pooled|macro|micro|count|variance|sd|sem|[σμ∑±]"
_SUMMARY = re.compile(
    rf"(?<![^\W_])(?:{_CLEAR_WORDS})(?![^\W\d_])|^\W*(?:{_WHOLE_NAMES})\W*$", re.IGNORECASE
)
_BULLET = re.compile(r"\s*[-•] ")

# A row can lie at a mean by chance. So a match counts only if the table has so many digits that at
# most this share of honest tables would have one. Together they stay below 1 in 20.
_LAST_ROW = 0.03
_ELSEWHERE = 0.002
_NUMBERED = 1e-6  # for rows whose names all follow one pattern
_LAST_ROWS = 3  # a mean may have a deviation and an interval under it
_LARGEST_GROUP = 1000
_MOST_SAMPLES = 1000  # in a task, whose score is then a multiple of one over their number


def suggests_summary(name: str) -> bool:
    """Return whether a name such as “Avg.” or “95% CI” says that its row is a summary."""
    return bool(_SUMMARY.search(name[:200]))


def check_names(table: Table) -> None:
    """Ask about rows whose names suggest a summary, or break the pattern of the other names."""
    if table.choices.vouches_for_rows:
        return
    places = label_places(table)
    for place in places:
        names, shapes = table.names(place), table.shapes(place)
        if len(set(shapes)) == 1:  # no name stands out
            continue
        suspects = {name for name in set(names) if suggests_summary(name)}
        # One task can be called Max, but not beside one called Min.
        if len(extremes := {x for x in names if x.casefold() in ("min", "max")}) > 1:
            suspects |= extremes
        marked = [name in suspects for name in names]
        # A word that most rows have is the name of a metric or a method.
        if 0 < sum(marked) < len(names) and (len(suspects) > 1 or sum(marked) <= len(names) / 2):
            odd = _odd_names(
                names, shapes
            )  # such as the quartiles that pandas writes beside a mean
            finding = "may be a summary of other rows, to judge by the name"
            raise _question(table, "summary", np.logical_or(marked, odd), names, finding)
    for place in places[:2]:
        names = table.names(place)
        if any(heads := _group_heads(table.cells(place))):
            finding = "may be a summary of the indented rows below"
            raise _question(table, "summary", heads, names, finding)
        # After a column that names the rows, a further one only describes them.
        if any(odd := _odd_names(names, table.shapes(place))):
            finding = "may be no task, since the other rows are named in another way"
            raise _question(table, "pattern", odd, names, finding)
        if len(set(names)) == len(names) and cell_text(table.header.cells[place]):
            break


def check_values(table: Table, columns: Sequence[Floats], weights: Floats | None = None) -> None:
    """Ask about rows whose numbers are the mean or the sum of other rows'.

    The mean may be weighted by `weights`, which are the tasks' sample sizes.
    """
    if table.choices.vouches_for_rows:
        return
    places = label_places(table)
    names = table.names(places[0]) if places else [""] * len(table.rows)
    is_numbered = (
        bool(places) and len(set(names)) == len(names) and len(set(table.shapes(places[0]))) == 1
    )
    if found := summaries_among(np.column_stack(columns), weights, is_numbered):
        marked = np.isin(np.arange(len(names)), found)
        finding = "may be a summary, to judge by numbers that match a mean or a sum of other rows"
        raise _question(table, "summary", marked, names, finding)


def summaries_among(
    values: Floats, weights: Floats | None = None, is_numbered: bool = False
) -> list[int]:
    """Return the indices of the rows of `values` that hold the mean or the sum of other rows.

    Such a row summarises all the rest from either end of the table, or it is one of a chain of
    groups that each have their summary above them, or each below.
    """
    count = len(values)
    if count < 3:
        return []
    matcher = _Matcher(values, np.ones(count) if weights is None else weights)
    last, elsewhere = (_NUMBERED, _NUMBERED) if is_numbered else (_LAST_ROW, _ELSEWHERE)
    order, found = np.arange(count), set[int]()
    for row in range(count - 1, max(count - 1 - _LAST_ROWS, 1), -1):
        if matcher.chances(row, order[:row])[-1] <= (last if row == count - 1 else elsewhere):
            found |= set(range(row, count))
    if not found and matcher.chances(0, order[1:])[-1] <= elsewhere:
        found = {0}
    return sorted(found or matcher.chain(order, elsewhere) or matcher.chain(order[::-1], elsewhere))


class _Matcher:
    """Compares a row with the means and sums of other rows, as far as their digits allow."""

    def __init__(self, values: Floats, weights: Floats) -> None:
        self.values, self.weights = values, weights[:, None]
        self.present = ~np.isnan(values)
        self.filled = np.where(self.present, values, 0)
        columns = [column[~np.isnan(column)] for column in values.T]
        # A bell curve's peak is as high as that of an even spread over 2.5 deviations.
        self.spreads = np.array([2.5 * x.std() if len(x) else 0 for x in columns]) + 1e-300
        self.steps = np.array([min(map(_last_place, x[:50]), default=1) for x in columns])
        self.grains = np.array(list(map(_grain, columns, self.steps)))

    def chances(self, row: int, others: np.ndarray) -> Floats:
        """Return, for each k, how often an honest row would match the first k `others` so well.

        The chance is infinite where the row is neither their mean nor their sum.
        """
        value, filled, weights = self.values[row], self.filled[others], self.weights[others]
        sizes, sums = np.maximum(self.present[others].cumsum(axis=0), 1), filled.cumsum(axis=0)
        weighted = (filled * weights).cumsum(axis=0) / weights.cumsum(axis=0)
        digit = np.array(list(map(_last_place, value)))
        rounding = digit / 2 + 1e-9 * np.abs(value)
        # The summary may come from the other rows' values before they were rounded.
        slack = np.where(self.steps < 1, self.steps, 0) / np.sqrt(np.maximum(sizes, 4))
        miss = np.minimum(np.abs(sums / sizes - value), np.abs(weighted - value))
        fine = np.minimum(digit, self.steps)  # 0.67 among three decimals is most likely 0.670
        window = np.where(miss <= fine / 2 + slack, fine, digit) + 2 * slack * (miss > fine / 2)
        window = np.maximum(window, self.grains)
        as_mean = np.where(miss <= rounding + slack, np.minimum(window / self.spreads, 1), np.inf)
        is_sum = (np.abs(sums - value) <= rounding + slack * sizes) & (value != 0)
        as_sum = np.where(is_sum, window / (np.abs(value) + 1e-300) / (sizes - 0.9), np.inf)
        each = np.sort(np.where(np.isnan(value), 1, np.minimum(as_mean, as_sum)), axis=1)
        if each.shape[1] > 2:  # one column may be summarised otherwise, such as by its least value
            each[:, -1] = np.minimum(each[:, -1], 100)
        chances = np.where(np.isinf(each[:, -1]), np.inf, np.minimum(each, 100).prod(axis=1))
        chances[0] = np.inf  # one row is no group
        return chances

    def chain(self, order: np.ndarray, limit: float) -> set[int]:
        """Return the rows that each summarise the group after them, going through this order."""
        heads: list[int] = []
        sure, chance = 0, 1.0
        while len(order) > 2:
            chances = self.chances(order[0], order[1 : _LARGEST_GROUP + 1])
            # A group of k rows was found at the k-th try, unless it takes all that are left.
            tries = np.arange(1, len(chances) + 1) % (len(order) - 1)
            chances *= np.maximum(tries, 1)
            if chances[size := int(np.argmin(chances))] > 0.3:
                break
            heads.append(int(order[0]))
            chance, order = chance * chances[size], order[size + 2 :]
            sure = len(heads) if chance <= limit else sure
        return set(heads[:sure])


def _last_place(value: float) -> float:
    """Return the worth of a number's last digit: 0.01 for 0.25, and 1 for a whole number."""
    if not np.isfinite(value):
        return 1.0
    return min(10.0 ** int(Decimal(f"{value:.12g}").normalize().as_tuple().exponent), 1.0)


def _grain(column: Floats, step: float) -> float:
    """Return 1/q if the column holds only multiples of it, as accuracies on q samples do, or 0."""
    samples = np.arange(1, min(_MOST_SAMPLES, 0.05 / step) + 1)[:, None]
    counts = samples * np.r_[column[:25], column[-25:]]
    fits = (np.abs(counts - counts.round()) <= samples * (step / 2 + 1e-7)).all(axis=1)
    return 1 / float(samples[np.argmax(fits), 0]) if fits.any() else 0.0


def _odd_names(names: Sequence[str], shapes: Sequence[str]) -> list[bool]:
    """Return whether each name is empty, commented out, or unlike at least two thirds of all."""
    if filled_down(names) is not names:  # a repeated name may stand on its first row alone
        return [False] * len(names)
    ((usual, count),) = Counter(shapes).most_common(1)
    if "#" in usual and count >= max(3, 2 * len(names) / 3) and len(set(names)) > 2:
        return [shape != usual for shape in shapes]
    marked = [not name or name[0] == "#" for name in names]
    return marked if sum(marked) <= len(names) / 2 else [False] * len(names)


def _group_heads(cells: Sequence[object]) -> list[bool]:
    """Return whether each row stands right above an item of a list that is indented further."""
    depths = [bullet.end() if (bullet := _BULLET.match(str(cell))) else 0 for cell in cells]
    return [depth < below for depth, below in zip(depths, [*depths[1:], 0], strict=True)]


def _question(
    table: Table,
    kind: Kind,
    marked: Sequence[bool] | np.ndarray,
    names: Sequence[str],
    finding: str,
) -> Question:
    """Return the question whether the marked rows are tasks."""
    rows = table.rows_where(marked)
    called = [names[index] for index in np.flatnonzero(marked).tolist()]
    shown = first_few(called, 4, lambda name: quoted(name) if name else "no name")
    text = (
        f"{some_rows(rows).capitalize()}{f' ({shown})' if any(names) else ''} {finding}. "
        "A row that is no task would make the certificates false."
    )
    return Question(
        kind, text, [table.choices.skipping(rows), table.choices.every_row_a_task()], rows
    )
