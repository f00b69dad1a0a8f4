"""One level of the gap along a sweep, and the information terms behind it."""

import math
from functools import partial

from ...bounds.catalogue import BOUNDS
from ...evaluation import evaluate
from ...figures.description import LineChart
from ...needs import sweep_jobs
from ...scenario import Scenario
from ...wording import listed, number
from .. import captions
from ..curves import curves
from ..measures import WITH_OWN_TERMS, measure_of
from ..ranking import ranking
from ..view import Rows, View

_MEANINGS = {
    "environment": {
        "kl_env": "KL(hyper-posterior ‖ hyper-prior), on average",
        "mi": "What the meta-learner's output reveals of all the training data",
        "itmi": "What it reveals of one task's data",
        "cmi": "What it reveals of which half of the meta-supersample was used",
    },
    "task": {
        "kl_task": "KL(posterior ‖ prior), on average",
        "mi": "What a task's output reveals of that task's training data",
        "itmi": "What it reveals of one sample",
        "cmi": "What it reveals of which half of the task's supersample was used",
    },
}


def _notes(level: str, scenario: Scenario, chart: LineChart) -> list[str]:
    at_one_alpha = level == "task" and scenario.x_sweep.name != "alpha"
    return captions.notes(scenario, chart) + captions.in_a_dip(scenario) * at_one_alpha


def level_view(level: str) -> View:
    def parts(scenario: Scenario) -> tuple[float, list[tuple[float, str]]]:
        ranked = ranking(scenario)
        found = [(getattr(entry.split, level), entry.bound.label) for entry in ranked.standings]
        return getattr(ranked.truth, level), sorted(found)

    def reading(scenario: Scenario) -> str:
        truth, bounds = parts(scenario)
        text = (
            f"{captions.at_this_point(scenario)} the true {level}-level gap is {number(truth, 3)}."
        )
        if len(bounds) < 2:
            return text
        ends = [
            f"{number(part, 3)} for {label}" + (f" ({number(part / truth, 3)} ×)" if truth else "")
            for part, label in (bounds[0], bounds[-1])
        ]
        return f"{text} The bounds' parts run from {ends[0]} to {ends[1]}."

    def rows(scenario: Scenario) -> Rows:
        truth, bounds = parts(scenario)
        return [
            {
                "Bound": label,
                f"{level.title()} level": number(part),
                "Ratio to the true gap's part": number(part / truth if truth else math.nan, 3),
            }
            for part, label in [(truth, "True gap"), *bounds]
        ]

    return View(
        draw=curves,
        reading=reading,
        subject=lambda scenario: (
            f"Each bound's {level}-level part, and the true {level}-level gap in a Bernoulli "
            f"environment, {captions.against(scenario)}."
        ),
        notes=partial(_notes, level),
        rows=rows,
        needs=sweep_jobs,
        sweeps=True,
    )


def information_view(level: str) -> View:
    def narrowed(scenario: Scenario) -> Scenario:
        return scenario.replace(bounds=[id for id in scenario.bounds if id in WITH_OWN_TERMS])

    def rows(scenario: Scenario) -> Rows:
        scenario = narrowed(scenario)
        results = evaluate(scenario)
        return [
            {
                "Term": line.label.removesuffix(" = 0"),
                "Nats": number(line.y[0]),
                "Meaning": _MEANINGS[level][line.id],
            }
            for line in measure_of(scenario).lines(scenario, results, results.values["n"])
        ]

    def reading(scenario: Scenario) -> str:
        terms = listed([f"{row['Nats']} for {row['Term']}" for row in rows(scenario)])
        each = "task" if level == "environment" else "sample"
        per_item = (
            f" {BOUNDS['itmi'].label}'s is for one {each}, so its bound does not divide it further."
            if "itmi" in scenario.bounds
            else ""
        )
        return f"{captions.at_this_point(scenario)} the terms, in nats, are {terms}.{per_item}"

    return View(
        draw=lambda scenario: curves(narrowed(scenario)),
        reading=reading,
        subject=lambda scenario: (
            f"The {level}-level information terms and the expected KL value, in nats, in a "
            f"Bernoulli environment, {captions.against(scenario)}."
        ),
        notes=partial(_notes, level),
        rows=rows,
        needs=lambda scenario: sweep_jobs(narrowed(scenario)),
        guaranteed=False,
        sweeps=True,
    )
