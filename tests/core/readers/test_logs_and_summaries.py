"""Summaries, logs and repeats that no plain word gives away, and the honest tables near them."""

import numpy as np
import pytest
from honest_tables import NAMES
from support import flagged, table_bytes

from metabounds.core.readers.questions import Question
from metabounds.core.readers.results import read_results

TASKS = NAMES[:12]
SCORES = np.random.default_rng(3).uniform(0.55, 0.93, 12).round(4)
ROWS = list(zip(TASKS, SCORES, strict=True))


def mean(start=0, end=12):
    return SCORES[start:end].mean().round(4)


def asked(header, rows):
    with pytest.raises(Question) as caught:
        read_results(table_bytes(header, rows))
    assert len(str(caught.value).splitlines()) <= 5
    return caught.value


def is_asked(values, heading="accuracy"):
    try:
        read_results(table_bytes(f"episode,{heading}", list(enumerate(np.round(values, 4)))))
    except Question:
        return True
    return False


@pytest.mark.parametrize(
    "extra, place",
    [
        *(([(name, 0.3)], 5) for name in ("Среднее", "평균", "Ø", "Geomean", "meanAcc", "Media")),
        ([("Meta-Dataset", mean())], 5),
        ([("Seen", mean(0, 8)), ("Unseen", mean(8))], 0),
        ([("Seen", mean(0, 8)), ("Unseen", mean(8))], 12),
        ([("Natural", mean(0, 5)), ("Special", mean(5, 8)), ("Structured", mean(8))], 12),
    ],
)
def test_leaving_out_the_rows_in_doubt_gives_the_tasks(extra, place):
    rows = [*ROWS[:place], *extra, *ROWS[place:]]
    choices = flagged(asked("task,accuracy", rows).answers[0].flag)
    found = read_results(table_bytes("task,accuracy", rows), choices)
    assert found.scores.losses == pytest.approx(1 - SCORES)


def test_a_name_that_heads_a_family_of_names_is_asked_about():
    assert asked("task,acc", [("blimp", 0.7), *((f"blimp_{x}", y) for x, y in ROWS)]).rows == (2,)


def test_a_mean_that_takes_the_next_number_is_asked_about():
    values = np.random.default_rng(0).uniform(0.5, 0.9, 50).round(4)
    assert asked(",accuracy", list(enumerate([*values, values.mean()]))).rows == (52,)


@pytest.mark.slow
@pytest.mark.parametrize("n, least", [(12, 0.7), (15, 0.85), (20, 0.95)])
def test_most_short_running_means_are_found_by_their_steps(n, least):
    tables = np.random.default_rng(n).beta(14, 6, (100, n))
    assert np.mean([is_asked(x.cumsum() / np.arange(1, n + 1)) for x in tables]) >= least


def test_a_running_mean_of_successes_and_a_moving_average_are_found():
    assert is_asked(np.cumsum([1, 0, 1, 1, 1, 0, 1, 1, 0, 1]) / np.arange(1, 11))
    values = np.random.default_rng(0).uniform(0.5, 0.9, 60)
    assert is_asked(np.convolve(values, np.ones(10) / 10, "valid")) and not is_asked(values)


@pytest.mark.parametrize(
    "header, doubt",
    [
        ("episode,running_acc", "running mean"),
        ("episode,cumulative accuracy", "running mean"),
        ("trainer/global_step,test_acc", "log of epochs"),
        ("num_updates,test_acc", "log of epochs"),
        ("seed,test_acc", "one and the same task"),
        ("episode,best_acc", "a best case"),
    ],
)
def test_a_heading_gives_the_rows_away(header, doubt):
    assert doubt in asked(header, list(enumerate(SCORES))).text


def test_a_spread_is_never_taken_for_the_scores():
    content = table_bytes("task,mean_acc,acc_std", [(*row, 0.013) for row in ROWS])
    assert read_results(content).scores.losses == pytest.approx(1 - SCORES)
    with pytest.raises(Question, match="spread"):
        read_results(content, flagged("--columns test_accuracy=acc_std"))


@pytest.mark.parametrize("form", ["{}_seed{}", "{} ({}-shot)"])
def test_names_that_differ_only_in_a_seed_or_the_shots_are_one_task(form):
    names = [form.format(name, k) for name in TASKS[:6] for k in (1, 5)]
    assert asked("task,acc", list(zip(names, SCORES, strict=True))).rows == (3, 5, 7, 9, 11, 13)


def test_rows_that_are_named_as_checkpoints_are_one_task():
    assert asked("name,acc", [(f"checkpoint-{k}", x) for k, x in enumerate(SCORES)]).rows[0] == 3


def test_the_user_picks_the_model_whose_rows_are_kept():
    rows = [(TASKS[k % 4], "sml"[k // 4], x) for k, x in enumerate(SCORES)]
    answers = {x.label: x.choices for x in asked("dataset,model,acc", rows).answers}
    found = read_results(table_bytes("dataset,model,acc", rows), answers["Keep only “model” = “m”"])
    assert found.scores.losses == pytest.approx(1 - SCORES[4:8])


def test_a_mean_may_be_weighted_by_a_column_of_sizes():
    sizes = np.arange(1, 13) ** 3
    last = ("Benchmark", sizes.sum(), np.average(SCORES, weights=sizes).round(4))
    assert asked("task,n,acc", [*zip(TASKS, sizes, SCORES, strict=True), last]).rows == (14,)


def test_a_pandas_series_with_named_rows_is_read():
    assert read_results(table_bytes(",accuracy", ROWS)).scores.losses == pytest.approx(1 - SCORES)


def test_two_models_may_be_sorted_by_one_of_them():
    first = np.sort(np.random.default_rng(0).uniform(0.3, 0.9, 60))
    rows = list(zip(range(60), first, first + 0.02 * np.sin(np.arange(60) ** 2), strict=True))
    found = read_results(table_bytes("episode,a,b", rows), flagged("--compare a,b"))
    assert len(found.scores.against) == 60


def test_a_question_about_many_columns_takes_five_lines():
    assert asked("task,a,b,c,d", [(name, x, x, x, x) for name, x in ROWS]).answers
