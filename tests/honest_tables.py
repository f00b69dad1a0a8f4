"""Simulated tables in which every row is an independent task, so that no question is needed.

`python tests/honest_tables.py 20000` prints the share of them that the reader asks about.
"""

import sys

import numpy as np

from metabounds.core.readers.questions import Question
from metabounds.core.readers.results import read_results

NAMES = [
    "Aircraft", "Birds", "Textures", "QuickDraw", "Fungi", "Flowers", "Signs", "COCO", "MNIST",
    "CIFAR-10", "CIFAR-100", "Omniglot", "ImageNet", "SVHN", "DTD", "Pets", "Cars", "Food101",
    "SUN397", "EuroSAT", "Resisc45", "Caltech101", "UCF101", "GTSRB", "KITTI", "anatomy",
    "astronomy", "formal_logic", "marketing", "nutrition", "philosophy", "sociology", "virology",
    "world_religions", "SST-2", "MRPC", "QNLI", "RTE", "CoLA", "BoolQ",
]  # fmt: skip


def _scores(random, count):
    """Return a heading and scores of some level and spread, in one of the usual notations."""
    level, sharpness = random.uniform(0.3, 0.97), random.choice([5, 20, 100])
    values = random.beta(level * sharpness, (1 - level) * sharpness, count)
    if samples := random.choice([0, 0, 5, 25, 75, 1000]):
        values = random.binomial(samples, values) / samples
    form = random.choice(["{:.2f}", "{:.3f}", "{:.4f}", "{}", "{:.0%}", "{:.1%}", "{:.2%}"])
    if random.random() < 0.3:
        return "test_error", [form.format(1 - value) for value in values]
    return "test_accuracy", [form.format(value) for value in values]


def named_table(random):
    """Return 4 to 40 data sets, in any order or sorted by their scores."""
    names = random.permutation(NAMES)[: random.choice([4, 6, 8, 12, 20, 40])]
    heading, scores = _scores(random, len(names))
    if random.random() < 0.2:
        scores.sort(key=lambda text: float(text.rstrip("%")))
    return "\n".join([f"dataset,{heading}", *map(",".join, zip(names, scores, strict=True))])


def numbered_table(random):
    """Return 5 to 600 numbered episodes."""
    heading, scores = _scores(random, random.choice([5, 10, 20, 50, 120, 600]))
    return "\n".join([f"episode,{heading}", *(f"{k},{x}" for k, x in enumerate(scores, 1))])


def share_asked(table, count, seed=0):
    """Return the share of `count` seeded tables of this kind that raise a question."""
    random, asked = np.random.default_rng(seed), 0
    for _ in range(count):
        try:
            read_results(table(random).encode())
        except Question:
            asked += 1
    return asked / count


if __name__ == "__main__":
    for kind in (named_table, numbered_table):
        print(kind.__name__, share_asked(kind, int(sys.argv[1]), seed=1))
