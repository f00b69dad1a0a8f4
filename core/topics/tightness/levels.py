"""The figures of `/tightness` that follow one level of the gap, or its terms, along a sweep.

A gap is a loss minus the training loss. `level` is "environment", the part that is due to having
few tasks, or "task", the part that is due to having few samples. The two papers divide the true gap
differently, and each way is a `Split`, so a bound's part is compared with the true part in its own
split. A bound is built from a KL value or an information term, which are in nats. A scenario is the
checked values of the page's parameters.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.evaluation import evaluate, sweep_needs
from ...analysis.gap_splits import Split, split_of, true_label
from ...analysis.ranking import ranking, ratio_to_truth
from ...bounds.parameters import KL_VALUES
from ...figures.description import LineChart
from ...scenario import Scenario, bounds_of, posed_problem
from ...support.wording import listed, number
from ..charts.curves import curves
from ..charts.measures import measure_of, terms_in_nats
from ..charts.parts import about_splits, true_parts_here
from ..lookup import setting_behind
from ..model.view import Rows, View
from ..text.notes import (
    against,
    at_this_point,
    curve_notes,
    in_problem,
    point_caveats,
    why_no_levels,
)

_KL_MEANINGS = {
    "kl_env": "KL(hyper-posterior ‖ hyper-prior), on average",
    "kl_task": "KL(posterior ‖ prior), on average",
}


def _shared_notes(level: str, scenario: Scenario, chart: LineChart) -> list[str]:
    """Return the notes on the curves, for both kinds of figure in this module.

    A task-level figure adds the problem's warnings about its current values, unless one of the
    problem's own parameters is swept.
    """
    notes = curve_notes(scenario, chart)
    if level == "task" and scenario.x_sweep.name not in posed_problem(scenario).sliders:
        notes += point_caveats(scenario)
    return notes


@dataclass(frozen=True)
class _Compared:
    """One bound's part at one level, and its ratio to the true part in the bound's own split."""

    part: float
    label: str
    split: Split
    ratio: float  # It is NaN if that true part is unknown, or is not above 0


def _true_levels(level: str, scenario: Scenario) -> dict[Split, float]:
    """Return the true gap at this level and the current point, in each split that is shown."""
    return {split: getattr(truth, level) for split, truth in true_parts_here(scenario).items()}


def _compared(level: str, scenario: Scenario) -> list[_Compared]:
    """Return each bound's part at this level, the smallest first."""
    truths, bounds = _true_levels(level, scenario), []
    for entry in ranking(scenario).standings:
        if entry.split.is_split:
            part, split = getattr(entry.split, level), split_of(entry.bound)
            ratio = float(ratio_to_truth(part, truths.get(split, math.nan)))
            bounds.append(_Compared(part, entry.bound.label, split, ratio))
    return sorted(bounds, key=lambda compared: compared.part)


def _truth_in_words(level: str, scenario: Scenario) -> str:
    """Return a sentence with the true gap at this level, in the split of each bound shown."""
    truths = _true_levels(level, scenario)
    if math.isnan(truths[Split.INFORMATION]):
        return "The true gap has no levels: the function of this problem gives no env_part."
    opening = f"{at_this_point(scenario)} the true {level}-level gap is"
    used = {compared.split for compared in _compared(level, scenario)}
    if Split.PAC_BAYES not in used:
        return f"{opening} {number(truths[Split.INFORMATION], 3)}."
    values = [
        f"{number(truths[split], 3) if split in truths else 'not known'} as {split.value} bounds "
        "split it"
        for split in (Split.PAC_BAYES, Split.INFORMATION)
    ]
    return f"{opening} {values[0]}, and {values[1]}."


def _level_takeaway(level: str, scenario: Scenario) -> str:
    """Return the line under the figure: the truth, and the smallest and largest bound's part."""
    text, bounds = _truth_in_words(level, scenario), _compared(level, scenario)
    if len(bounds) < 2:
        return text
    ends = [
        f"{number(end.part, 3)} for {end.label}"
        + (f" ({number(end.ratio, 3)} ×)" if end.ratio > 0 else "")
        for end in (bounds[0], bounds[-1])
    ]
    return f"{text} The bounds' parts run from {ends[0]} to {ends[1]}."


def _level_rows(level: str, scenario: Scenario) -> Rows:
    """Return a row for the truth in each split, and then one for each bound."""
    truths = [
        _Compared(x, true_label("True gap", split, scenario), split, float(ratio_to_truth(x, x)))
        for split, x in _true_levels(level, scenario).items()
    ]
    return [
        {
            "Bound": row.label,
            f"{level.title()} level": number(row.part),
            "Ratio to the true gap's part": number(row.ratio, 3),
            "Split": row.split.value,
        }
        for row in (*truths, *_compared(level, scenario))
    ]


def _level_notes(level: str, scenario: Scenario, chart: LineChart) -> list[str]:
    """Return the notes on the two splits, and on what the curves leave out."""
    notes = about_splits(scenario)
    for line in (line for line in chart.lines if line.id == Split.PAC_BAYES.id_of("true_gap")):
        if np.any(line.y > 0):
            notes.append("The heavy dashed curve is the true gap in the PAC-Bayes split.")
        if np.any(line.y < 0):
            notes.append(
                f"{line.label} is negative in places, and is not drawn there. The training tasks "
                "then have a higher true loss than a new task."
            )
    return notes + _shared_notes(level, scenario, chart)


def level_view(level: str) -> View:
    """Return the view of each bound's part at one level, against the true gap at that level."""
    return View(
        name=f"{level.title()} level",
        table_subject=lambda scenario: (
            f"Each bound's {level}-level part, against the true gap's in the same split, "
            f"{in_problem(scenario)}."
        ),
        draw=curves,
        takeaway=partial(_level_takeaway, level),
        subject=lambda scenario: " ".join(
            [
                f"Each bound's {level}-level part, and the true {level}-level gap "
                f"{in_problem(scenario)}, {against(scenario)}.",
                *about_splits(scenario),
            ]
        ),
        notes=partial(_level_notes, level),
        leaves_out=why_no_levels,
        rows=partial(_level_rows, level),
        needs=sweep_needs,
        sweeps=True,
    )


def information_view(level: str) -> View:
    """Return the view of one level's expected KL value and information terms, in nats."""

    def one_per_term(scenario: Scenario) -> Scenario:
        """Return the scenario with one bound for each term, which lends the term its label."""
        return scenario.replace(bounds=list(terms_in_nats(scenario)))

    def caption_names(scenario: Scenario) -> list[str]:
        """Return the parameters that decide the terms. Those that only bounds read do not."""
        return setting_behind(scenario, (), [*KL_VALUES, scenario.x_sweep.name])

    def rows(scenario: Scenario) -> Rows:
        """Return a row for each term, with its value at the current point and its meaning."""
        scenario = one_per_term(scenario)
        results = evaluate(scenario)
        meanings = {id: term.meanings[level] for id, term in terms_in_nats(scenario).items()}
        return [
            {
                "Term": line.label.removesuffix(" = 0"),
                "Nats": number(line.y[0]),
                "Meaning": (meanings | _KL_MEANINGS)[line.id],
            }
            for line in measure_of(scenario).lines(scenario, results, results.values["n"])
        ]

    def takeaway(scenario: Scenario) -> str:
        """Return the terms' values, and say which of them are for one task or one sample."""
        terms = listed([f"{row['Nats']} for {row['Term']}" for row in rows(scenario)])
        each = "task" if level == "environment" else "sample"
        per_item = "".join(
            f" {bounds_of(scenario)[id].label}'s is for one {each}, so its bound does not "
            "divide it further."
            for id, term in terms_in_nats(scenario).items()
            if term.per_item
        )
        return f"{at_this_point(scenario)} the terms, in nats, are {terms}.{per_item}"

    return View(
        name=f"{level.title()} nats",
        table_subject=lambda scenario: f"The {level}-level terms, in nats, {in_problem(scenario)}.",
        draw=lambda scenario: curves(one_per_term(scenario)),
        takeaway=takeaway,
        subject=lambda scenario: (
            f"The {level}-level information terms and the expected KL value, in nats, "
            f"{in_problem(scenario)}, {against(scenario)}."
        ),
        notes=partial(_shared_notes, level),
        rows=rows,
        needs=lambda scenario: sweep_needs(one_per_term(scenario)),
        leaves_out=lambda scenario, bound: "with no information term to draw",
        caption_names=caption_names,
        guaranteed=False,
        sweeps=True,
    )
