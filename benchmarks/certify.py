"""Times `metabounds certify` on 100,000 tasks of each kind, from its start to its exit."""

import csv
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import openpyxl

from metabounds.core.readers.tasks import MOST_TASKS

# Each file, with the flags that it is certified with.
CASES = (
    ("plain.csv", "--kl-env 5"),
    ("percent-and-decimal-commas.csv", "--kl-env 5"),
    ("workbook.xlsx", "--kl-env 5"),
    ("test-tasks.csv", ""),
    ("two-models.csv", "--columns test_loss=new_loss,group=dataset"),
    ("two-models.csv", "--compare new_loss,old_loss --columns task=task"),
)


def write_training_tasks(folder):
    """Write one table of training tasks, of unequal sizes, in three formats."""
    random = np.random.default_rng(0)
    columns = (
        [f"task {number}" for number in range(MOST_TASKS)],
        random.integers(20, 2000, MOST_TASKS).tolist(),
        random.beta(2, 20, MOST_TASKS).tolist(),
        random.gamma(3, 1, MOST_TASKS).tolist(),
    )
    rows = [("task", "m", "train_loss", "kl"), *zip(*columns, strict=True)]
    with (folder / "plain.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    lines = [f"{task};{m};{100 * loss:.2f} %;{kl:.3f}" for task, m, loss, kl in rows[1:]]
    text = "\n".join([";".join(rows[0]), *lines]).replace(".", ",")
    (folder / "percent-and-decimal-commas.csv").write_text(text, encoding="utf-16")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(folder / "workbook.xlsx")


def write_test_tasks(folder):
    """Write tables of test tasks. No two scores are equal, which is slowest for `betting`."""
    new, old = np.random.default_rng(0).beta(6, 14, (2, MOST_TASKS)).tolist()
    tasks = [f"episode {number}" for number in range(MOST_TASKS)]
    groups = [f"set {number // 5}" for number in range(MOST_TASKS)]
    tables = {
        "test-tasks.csv": {"task": tasks, "test_loss": new},
        "two-models.csv": {"task": tasks, "dataset": groups, "new_loss": new, "old_loss": old},
    }
    for name, columns in tables.items():
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def seconds(path, flags):
    """Return how long one run of the command takes, by the clock and in processor time."""
    command = [sys.executable, "-m", "metabounds.core.cli", "certify", path, *flags.split()]
    started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, check=True, capture_output=True)
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    return time.perf_counter() - started, used


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_training_tasks(Path(folder))
        write_test_tasks(Path(folder))
        for name, flags in CASES:
            clock, used = zip(*(seconds(Path(folder, name), flags) for _ in range(3)), strict=True)
            print(
                f"{name} {flags}: {statistics.median(clock):.2f} s (target: 3 s), with "
                f"{min(used):.2f} to {max(used):.2f} s of processor time"
            )
