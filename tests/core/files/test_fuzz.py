"""Damaged input gives a result or an `InputError`, and nothing else."""

import io
import json
import random
import zipfile

import drawn
import openpyxl
import pytest
from support import ROOT, read_tasks

from metabounds.core import InputError
from metabounds.core.analysis.evaluation import sweep_values
from metabounds.core.files.links import from_query, to_query
from metabounds.core.files.scenario_file import scenario_json, scenario_values
from metabounds.core.lessons.lesson import parse_lesson
from metabounds.core.readers.graphs import read_graph_file
from metabounds.core.readers.samples import EXAMPLE as PANEL
from metabounds.core.readers.samples import read_samples
from metabounds.core.readers.tasks import EXAMPLE
from metabounds.core.scenario import Scenario
from metabounds.core.support.assets import ASSETS
from metabounds.core.topics.lookup import TOPICS

PIECES = (
    *"\0\n\r\t ,;:=|/-+.%\"'{}[]@#\\e09٣²１\ufeff\u202e",
    *("nan", "inf", "-0", "1e999", "1e-999", "9" * 400, "1/0", "1_0", "null", "true"),
)
JSON_VALUES = (
    *(None, True, -1, 0.5, 1e308, 10**400, float("nan"), "", "x", "\ud800"),
    *([], [[]], [None], {}, {"": {}}, [{"n": []}]),
)


def damaged(rng, text):
    as_bytes = isinstance(text, bytes)
    for _ in range(rng.randint(1, 3)):
        piece = rng.choice(PIECES)
        piece = rng.choice([piece.encode(), rng.randbytes(1)]) if as_bytes else piece
        at = rng.randint(0, len(text))
        text = (
            text[:at]
            + piece[: rng.choice([0, 500, 500])]
            + text[at + rng.choice([0, 0, 1, 3, 50]) :]
        )
    return text


def retyped(rng, value):
    """One value, somewhere in the document, swapped for another kind."""
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.12:
        return rng.choice(JSON_VALUES)
    copy = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = retyped(rng, value[key])
    return copy


def documents(rng, content):
    return damaged(rng, content), json.dumps(retyped(rng, json.loads(content))).encode()


def outcomes(read, inputs):
    """How many were read, and how many refused."""
    counts = [0, 0]
    for given in inputs:
        try:
            read(given)
            counts[0] += 1
        except InputError as error:
            assert len(str(error).encode()) > 10, given
            counts[1] += 1
    return counts


@pytest.mark.parametrize("page", TOPICS)
def test_links(page):
    rng, start, refused = random.Random(page), Scenario(page=page), 0
    for seed in range(40):
        query = to_query(drawn.scenario(page, seed, share=0.2))
        query = {
            key: damaged(rng, text) if rng.random() < 0.5 else text for key, text in query.items()
        }
        scenario, problems = from_query(start, query | {damaged(rng, "delta"): "0.1"})
        assert from_query(start, to_query(scenario)) == (scenario, [])
        refused += len(problems)
    assert refused


def test_sweeps():
    def values(text):
        found = sweep_values(Scenario(sweep=text), with_current=True)
        assert 1 <= len(found) <= 501 and all(found >= 0)

    rng, sweeps = (
        random.Random(0),
        ("n=1:1000", "alpha=0,0.5,1", "delta=1e-12:0.5", "c1=1.1:9", "m"),
    )
    assert all(outcomes(values, (damaged(rng, rng.choice(sweeps)) for _ in range(1500))))


@pytest.mark.parametrize("page", TOPICS)
def test_scenario_files(page):
    rng = random.Random(page)
    saved = [scenario_json(drawn.scenario(page, seed)).encode() for seed in range(5)]
    files = (file for _ in range(60) for file in documents(rng, rng.choice(saved)))
    assert all(outcomes(lambda content: Scenario(**scenario_values(content)), files))


@pytest.mark.slow
def test_lessons():
    rng, lessons = (
        random.Random(0),
        [path.read_bytes() for path in sorted(ROOT.glob("tests/released/*/lessons/*.json"))],
    )
    files = (file for _ in range(150) for file in documents(rng, rng.choice(lessons)))
    assert all(outcomes(parse_lesson, files))
    texts = [path.read_bytes() for path in sorted(ASSETS.glob("lessons/*.md"))]
    assert all(outcomes(parse_lesson, (damaged(rng, rng.choice(texts)) for _ in range(40))))


@pytest.mark.slow
@pytest.mark.parametrize("separator, encoding", [(",", "utf-8"), (";", "utf-16"), ("\t", "cp1252")])
def test_tables(separator, encoding):
    rng, rows = random.Random(0), (ASSETS / EXAMPLE).read_text().splitlines()[:8]
    content = "\n".join(rows).replace(",", separator).encode(encoding)
    assert all(outcomes(read_tasks, (damaged(rng, content) for _ in range(400))))


def test_tables_of_samples():
    rng, content = random.Random(0), b"\n".join((ASSETS / PANEL).read_bytes().splitlines()[:50])
    assert all(outcomes(read_samples, (damaged(rng, content) for _ in range(400))))


@pytest.mark.parametrize("separator", [b", ", b" ", b"\t"])
def test_edge_lists(separator):
    rng, content = random.Random(0), (ASSETS / "example-graph.txt").read_bytes()
    content = content.replace(b", ", separator)
    assert all(outcomes(read_graph_file, (damaged(rng, content) for _ in range(600))))


def test_workbooks():
    book, saved, rng = openpyxl.Workbook(), io.BytesIO(), random.Random(0)
    for row in (("task", "m", "train_loss", "kl"), ("a", 10, 0.1, 2), ("b", 20, 0.2, 3)):
        book.active.append(row)
    book.save(saved)

    def with_a_damaged_member():
        repacked = io.BytesIO()
        with zipfile.ZipFile(saved) as source, zipfile.ZipFile(repacked, "w") as target:
            chosen = rng.choice(
                [name for name in source.namelist() if name.startswith("xl/")]
                + ["xl/worksheets/sheet1.xml"] * 5
            )
            for name in source.namelist():
                target.writestr(
                    name, damaged(rng, source.read(name)) if name == chosen else source.read(name)
                )
        return repacked.getvalue()

    assert all(outcomes(read_tasks, (with_a_damaged_member() for _ in range(400))))
    assert outcomes(read_tasks, (damaged(rng, saved.getvalue()) for _ in range(300)))[1]
