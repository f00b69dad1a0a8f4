"""A table gives its certificate or asks, the printed flag settles it, and honest tables pass."""

import csv
import shlex
from pathlib import Path

import numpy as np
import pytest
from honest_tables import named_table, numbered_table, share_asked
from support import flagged, table_bytes

from metabounds.core.cli import main
from metabounds.core.readers.questions import Choices, Question
from metabounds.core.readers.results import read_results
from metabounds.core.support.errors import InputError

TABLES = Path(__file__).parent / "tables"
VALUE = "--columns test_accuracy=Value"


@pytest.fixture
def certify(capsys):
    """Run the command, and return its row of results or None, and its standard error."""

    def run(name, flags):
        status = main(["certify", str(TABLES / name), *shlex.split(flags)])
        out, err = capsys.readouterr()
        assert (status, bool(out)) in ((0, True), (2, False))
        return next(csv.DictReader(out.splitlines()), None), err

    return run


@pytest.mark.parametrize(
    "name, flags, n, certificate",
    [
        ("cells-1.csv", "--columns test_accuracy=success", 20, 0.5510),
        ("cells-2.csv", "", 12, 0.6562),
        ("no-header-1.csv", "--columns 'test_accuracy=column 2'", 12, 0.6562),
        ("ruled-header-1.md", VALUE, 12, 0.6562),
    ],
)
def test_a_clear_table_gives_its_certificate(certify, name, flags, n, certificate):
    row, _ = certify(name, flags)
    assert (int(row["n"]), round(float(row["holdout_variance"]), 4)) == (n, certificate)


@pytest.mark.parametrize(
    "name, flags, words, answer, n, certificate",
    [
        ("frac-typo.csv", "", "row 42", "--skip-rows 42", 99, None),
        ("named-loss.csv", "", "Rows 14 and 15", "--skip-rows 14,15", 12, 0.5144),
        ("named-loss.csv", "", "“Avg.” and “Std dev”", "--columns task=", 14, 0.4834),
        ("test-avg.csv", "", "Row 122", "--skip-rows 122", 120, None),
        ("group-rows-1.md", f"{VALUE},task=Tasks", "“exam”", "--skip-rows 3,4,9,14", 12, 0.6562),
        ("group-rows-3.csv", "", "Rows 2, 7 and 12", "--skip-rows 2,7,12", 12, 0.6562),
        ("running-mean-2.csv", "", "running mean", "--columns task=", 40, 0.4404),
        ("task-twice-1.md", VALUE, "“Metric”", "--columns group=Task", 12, None),
        ("task-twice-2.csv", "", "“model”", "--columns group=dataset", 12, None),
        ("task-twice-2.csv", "", "“dataset”", "--skip-rows 14-37", 12, 0.6562),
        ("ruled-header-1.md", "", "“Tasks”, “Version”", VALUE, 12, 0.6562),
    ],
)
def test_a_doubt_stops_the_certificate_until_a_printed_flag_is_added(
    certify, name, flags, words, answer, n, certificate
):
    row, message = certify(name, flags)
    assert row is None and words in message and f": {answer}\n" in message
    row, _ = certify(name, f"{flags} {answer}")
    assert int(row["n"]) == n
    assert certificate in (None, round(float(row["holdout_variance"]), 4))


WORDS = ["law", "art", "logic", "ethics", "optics", "algebra", "music", "botany", "trade"]
SCORES = np.array([0.4643, 0.6496, 0.7007, 0.4143, 0.474, 0.8641, 0.4352, 0.8742, 0.7109])


def rows_in_doubt(rows):
    with pytest.raises(Question) as asked:
        read_results(table_bytes("task,test_accuracy", rows))
    return list(asked.value.rows)


@pytest.mark.parametrize("is_above, expected", [(True, [2, 6, 10]), (False, [5, 9, 13])])
def test_groups_means_are_found_by_their_values_alone(is_above, expected):
    rows = []
    for k, field in enumerate(["humanities", "science", "other"]):
        members = list(zip(WORDS, SCORES, strict=True))[3 * k : 3 * k + 3]
        mean = (field, round(SCORES[3 * k : 3 * k + 3].mean(), 4))
        rows += [mean, *members] if is_above else [*members, mean]
    assert rows_in_doubt(rows) == expected


@pytest.mark.parametrize(
    "name", ["Mean acc", "macro avg", "OVERALL", "All tasks", "Std. error", ""]
)
def test_a_summary_is_found_by_its_name_anywhere(name):
    rows = list(zip(WORDS, SCORES, strict=True))
    assert rows_in_doubt([*rows[:4], (name, 0.3), *rows[4:]]) == [6]


def test_a_mean_with_an_unknown_name_takes_the_rows_under_it_along():
    extra = [("Ours", round(SCORES.mean(), 4)), ("spread", 0.17)]
    assert rows_in_doubt([*zip(WORDS, SCORES, strict=True), *extra]) == [11, 12]


@pytest.mark.parametrize(
    "flag, cause",
    [
        ("x", "takes rows from 1"),
        ("0", "takes rows"),
        ("5-3", "takes rows"),
        ("9", "ends at row 3"),
    ],
)
def test_a_wrong_row_to_skip_is_refused(flag, cause):
    with pytest.raises(InputError, match=cause):
        read_results(b"test_loss\n0.1\n0.3\n", flagged(f"--skip-rows {flag}"))


def test_roles_are_kept_for_the_next_file_and_answers_about_rows_and_units_are_not():
    flags = "--columns test_loss=x,group=g,task= --skip-rows 3 --unit percent --confirm unseen"
    assert flagged(flags).roles_only() == Choices({"test_loss": "x", "group": "g"})


@pytest.mark.slow
def test_few_honest_tables_of_named_tasks_are_asked_about():
    assert share_asked(named_table, 400) <= 1 / 20


@pytest.mark.slow
def test_no_plain_table_of_numbered_episodes_is_asked_about():
    assert share_asked(numbered_table, 200) == 0
