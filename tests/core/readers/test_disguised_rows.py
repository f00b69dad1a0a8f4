"""Repeats, summaries and other quantities, as experiment logs really write them."""

import numpy as np
import pytest
from support import flagged, read_tasks, table_bytes

from metabounds.core.readers.questions import Question
from metabounds.core.readers.samples import read_samples

WORDS = ["birds", "cars", "dogs", "planes", "fungi", "signs", "text", "faces"]
IDS = [101, 205, 317, 420, 533, 648, 702, 889]
RESULTS = np.c_[np.full(40, 100), np.random.default_rng(0).random((40, 2)) * [0.3, 9]].round(6)


def runs(names):
    """Eight tasks with five seeds each."""
    return [[names[i // 5], *RESULTS[i], i % 5] for i in range(40)]


@pytest.mark.parametrize(
    "rows",
    [
        runs([f"2024-01-0{day}" for day in range(1, 9)]),
        runs([f"0-{label}" for label in range(1, 9)]),
        runs([f'"(0, {label})"' for label in range(1, 9)]),
        runs(IDS)[:-1],
        [[name * (row[-1] == 0), *row] for name, *row in runs(WORDS)],
    ],
    ids=["dates", "pairs", "tuples", "ids and a crashed run", "named once"],
)
def test_seeds_are_asked_about_however_their_tasks_are_named(rows):
    with pytest.raises(
        Question, match="“subject” has only 8 different values, once for each “seed”"
    ):
        read_tasks(table_bytes("subject,m,train_loss,kl,seed", rows))


@pytest.mark.parametrize(
    "names, last", [(WORDS, "2024-01-01T10:{:02}:00"), (WORDS, "calm-sun-{}"), (IDS, "{}.5")]
)
def test_repeats_without_a_counter_are_asked_about(names, last):
    rows = [[*row[:-1], last.format(i)] for i, row in enumerate(runs(names))]
    with pytest.raises(Question, match="“subject” has only 8 different values"):
        read_tasks(table_bytes("subject,m,train_loss,kl,other", rows))


@pytest.mark.parametrize("last", [[*WORDS, "cars"], [f"2024-01-0{d}" for d in (*range(1, 9), 2)]])
def test_two_tasks_may_share_a_label_or_a_date(last):
    rows = [[*result, label] for result, label in zip(RESULTS, last, strict=False)]
    assert len(read_tasks(table_bytes("m,train_loss,kl,hardest", rows)).m) == 9


NAMED = [[name, 50 + 33 * i, *RESULTS[i, 1:]] for i, name in enumerate(WORDS)]


@pytest.mark.parametrize(
    "summaries",
    [
        [["All", 50, *RESULTS[:8, 1:].mean(axis=0)]],
        [["All", 8, *RESULTS[:8, 1:].mean(axis=0)]],
        [["Second half", 232, *RESULTS[4:8, 1:].mean(axis=0).round(6)]],
        [["min", *RESULTS[:8].min(axis=0)], ["max", *RESULTS[:8].max(axis=0)]],
    ],
    ids=["least m", "count", "subtotal", "extremes"],
)
def test_a_summary_is_asked_about_although_it_is_no_plain_mean(summaries):
    with pytest.raises(Question, match=r"Rows? 10.* may be a summary"):
        read_tasks(table_bytes("task,m,train_loss,kl", NAMED + summaries))


def test_one_task_may_be_called_max():
    assert (
        len(read_tasks(table_bytes("task,m,train_loss,kl", [*NAMED, ["Max", 70, 0.2, 3]])).m) == 9
    )


def chosen(role, heading, rows=NAMED, flags=""):
    header = "task,m,train_loss,kl".replace(role, heading)
    return read_tasks(table_bytes(header, rows), flagged(f"--columns '{role}={heading}' {flags}"))


@pytest.mark.parametrize("heading", ["loss (%)", "loss (％)"])
def test_losses_headed_as_percentages_need_their_sign(heading):
    with pytest.raises(Question, match="headed as percentages"):
        chosen("train_loss", heading)
    rows = [["a", 10, "0.5%", 1], ["b", 20, "0.8％", 2]]
    assert chosen("train_loss", heading, rows).train_loss.tolist() == [0.005, 0.008]


@pytest.mark.parametrize(
    "role, heading, doubt",
    [
        ("train_loss", "train_acc", "an accuracy"),
        ("train_loss", "val/loss", "unseen samples"),
        ("kl", "KL (bits)", "nats"),
        ("kl", "kl_per_sample", "the whole KL"),
    ],
)
def test_a_heading_that_speaks_of_another_quantity(role, heading, doubt):
    with pytest.raises(Question, match=doubt):
        chosen(role, heading)
    assert len(chosen(role, f"{role}_value").m) == 8


@pytest.mark.parametrize(
    "unit, factors", [("nats", 1), ("bits", 0.6931472), ("per-sample", 50 + 33 * np.arange(8))]
)
def test_the_kl_is_converted_from_the_unit_that_the_user_gives(unit, factors):
    found = chosen("kl", "kl_per_sample", flags=f"--kl-unit {unit}")
    assert found.kl == pytest.approx(RESULTS[:8, 2] * factors)


def test_shuffled_ids_are_asked_about():
    rng = np.random.default_rng(0)
    rows = [
        ["pqr"[i // 4], i % 4, 1001 + id, rng.random()] for i, id in enumerate(rng.permutation(12))
    ]
    with pytest.raises(Question, match="“key” may stand for a group or an id"):
        read_samples(table_bytes("task,day,key,y", rows))
