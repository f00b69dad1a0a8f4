"""Exported predictions lead back to the rows of the user's file."""

import csv
from functools import partial

import numpy as np
import pytest

from metabounds.core.exports import export
from metabounds.core.jobs.reports import reports
from metabounds.core.readers.questions import Choices
from metabounds.core.readers.samples import read_samples
from metabounds.core.scenario import Scenario
from metabounds.core.topics.regression.predictions import all_predictions, predictions
from metabounds.core.topics.regression.run import run
from metabounds.core.topics.regression.tasks import explained_table

pytestmark = pytest.mark.slow

LINES = ["Subject,day,rank,Score"] + [
    f"s{task},{day},{day * task % 5},{task - day * day}.5" for day in range(6) for task in range(6)
]


@pytest.mark.parametrize(
    ("features", "ending", "samples"),
    [
        (("day",), ["high", "Subject", "row", "day", "Score"], 6),
        (("day", "rank"), ["Subject", "row", "day", "rank (table)", "Score"], 3),
    ],
)
def test_each_sample_has_its_task_row_and_headings(features, ending, samples):
    train = partial(run, choices=Choices({"task": "Subject", "y": "Score"}, features))
    scenario = Scenario(page="regression", steps=2, fit_steps=2, hidden=[4])
    *_, last = reports(train, scenario, "\n".join(LINES).encode())
    chart = predictions(last.result, 1).figure
    rows = list(csv.DictReader(export(chart, "csv").decode().splitlines()))
    assert list(rows[0])[-len(ending) :] == ending
    assert chart.y.label == "Score" and f"new task {rows[0]['Subject']}," in chart.summary
    numbered = [row for row in rows if row["row"]]
    assert len(numbered) == samples
    for row in numbered:
        subject, day, _, score = LINES[int(row["row"]) - 1].split(",")
        assert (row["Subject"], row["day"], row["Score"]) == (subject, day, score)
        assert row.get("observed", row.get("y")) == score


def test_every_held_out_task_can_be_drawn_with_its_truth():
    scenario = Scenario(page="regression", steps=2, fit_steps=2, hidden=[4], shown_task=20)
    *_, last = reports(run, scenario)
    for task in (6, 20):
        shown = predictions(last.result, task)
        assert shown.takeaway.startswith(f"On new task {task},")
        assert {"gohp", "truth"} <= {line.id for line in shown.figure.lines}
    assert len(all_predictions(last.result)["x2"]) == 20 * 200


def test_all_predictions_hold_every_scored_row_and_give_the_runs_rmse():
    lines = ["task,y,row"] + [f"t{k % 21},{k % 13}.5,{k * k % 97}" for k in range(21 * 450)]
    scenario = Scenario(page="regression", steps=2, fit_steps=2, hidden=[4], methods="gohp,maml")
    *_, last = reports(run, scenario, "\n".join(lines).encode())
    table = {name: np.array(values) for name, values in all_predictions(last.result).items()}
    assert list(table)[:7] == ["task", "row", "row_", "y", "gohp", "gohp_low", "gohp_high"]
    assert len(set(table["row"])) == 7 * 430
    written = zip(table["task"], table["y"], table["row_"], strict=True)
    assert [lines[row - 1] for row in table["row"]] == [f"{t},{y},{x:.0f}" for t, y, x in written]
    errors = np.sqrt(np.square(table["gohp"] - table["y"]).reshape(7, -1).mean(axis=1))
    assert errors.mean() == pytest.approx(last.result.scores["gohp"].rmse)
    assert np.isnan(table["maml_low"]).all()
    assert "400 of the task's 430 scored rows" in predictions(last.result, 7).figure.note


def test_the_picked_tasks_export_under_their_names():
    choices = Choices({"task": "Subject", "y": "Score"}, ("day",))
    samples = read_samples("\n".join(LINES).encode(), choices)
    chart = explained_table(samples, Scenario(page="regression")).figure
    rows = [
        row for row in csv.DictReader(export(chart, "csv").decode().splitlines()) if row["task"]
    ]
    assert len(rows) == 24
    assert all(row["y"] == f"{int(row['task'][1]) - int(row['x']) ** 2}.5" for row in rows)
