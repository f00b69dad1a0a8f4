"""The sentences and tables that read the figures."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np

from ...problems.bernoulli.environment import truth
from ...problems.bernoulli.information import BernoulliInformation
from ...problems.bernoulli.propositions import MOST_SAMPLES, proposition_1
from ...problems.bernoulli.selections import Observer
from ...scenario import Scenario
from ...support.wording import listed, number
from ..common.view import Rows
from .information import levels, terms
from .setting import bracketed, indexed, picks_of, point_of, selected_in

_MOST_LISTED = 32
SUM_NOTE = "U averages all n training tasks. Section V of the paper stops its sum at n − 1."
HELD_OUT_NOTE = (
    "In Proposition 1, W learns from the held-out task. The paper's Eq. 15 prints the training "
    "task in its place."
)


def selections_answer(scenario: Scenario) -> str:
    selected = selected_in(scenario)
    tasks = listed([str(task + 1) for task in selected.training_tasks])
    samples = listed([bracketed(row) for row in selected.training_set])
    return (
        f"R = {bracketed(selected.r)} picks task{'s' * (selected.n > 1)} {tasks}, and S picks the "
        f"training set {samples}. CMI measures how much U = {number(selected.u, 3)} gives away "
        "about these picks, to someone who sees the whole table."
    )


def observer_answer(scenario: Scenario) -> str:
    seen = Observer(selected_in(scenario))
    return (
        f"U = {number(seen.selected.u, 3)} leaves {seen.fitting:,} of the {2**seen.bits:,} "
        f"selections, all equally likely. The observer gains ln({2**seen.bits:,}/{seen.fitting:,})"
        f" = {number(seen.learned, 3)} nats, and {number(seen.information, 3)} on average over "
        f"the selections. The ceiling is {seen.bits} ln 2 = {number(seen.bits * math.log(2), 3)}."
    )


def posterior(scenario: Scenario) -> Rows:
    """The selections that fit U, the true one first."""
    selected = selected_in(scenario)
    seen, true = Observer(selected), picks_of(selected)
    others = (one for one in seen.selections() if not np.array_equal(picks_of(one), true))
    chance = f"1/{seen.fitting:,}"
    rows = [
        {
            "Selection that fits U": "The true one" if one is selected else "Another",
            "R": bracketed(one.r),
            **{indexed("S", slot): bracketed(picks) for slot, picks in enumerate(one.s)},
            "Posterior": chance,
        }
        for one in (selected, *islice(others, _MOST_LISTED - 1))
    ]
    if left := seen.fitting - len(rows):
        ends = {"Selection that fits U": f"{left:,} more", "Posterior": f"{chance} each"}
        rows.append(dict.fromkeys(rows[0], "…") | ends)
    return rows


def information_answer(scenario: Scenario) -> str:
    found = terms(scenario)
    cmi, mi = found["cmi_env"], found["mi_env"]
    return (
        f"Averaged over supersamples, U holds {cmi.text} nats about the selections, and no learner "
        f"can pass {cmi.ceiling}. It holds {mi.text} nats about the data, which is MI's term."
    )


def information_notes(scenario: Scenario) -> list[str]:
    return [
        "MI's term has no such ceiling: for continuous data it can be infinite. Here it stays "
        f"small only because U takes at most {scenario.n * scenario.m + 1} values. A smaller term "
        "need not give a smaller bound, since CMI's constant is twice MI's."
    ]


def information_rows(scenario: Scenario) -> Rows:
    point, found = point_of(scenario), terms(scenario)
    meanings = {
        "supersample_env": "About R and S, given the meta-supersample drawn",
        "cmi_env": "The same, averaged over meta-supersamples",
        "mi_env": "About the training set",
        "cmi_task": "About S, given the held-out task's supersample alone",
        "mi_task": "About a new task's samples, averaged over the tasks",
    }
    if point.n * point.m <= MOST_SAMPLES:
        whole = proposition_1(point).information
        found["whole"] = replace(found["cmi_task"], label="W: Eq. 10's form", nats=whole)
        meanings["whole"] = "About S, given the whole meta-supersample and that slot's R"
    return [
        {
            "Term": term.label,
            "Information": meanings[id],
            "Nats": term.text,
            "Ceiling (nats)": term.ceiling if term.bits else "None from the selections",
        }
        for id, term in found.items()
    ]


def inequalities_answer(scenario: Scenario) -> str:
    first, second = (level.inequality.peak for level in levels(scenario))
    return (
        f"Neither may pass 1. Proposition 1 peaks at {_rounded(first)}, and Proposition 2 at "
        f"{_rounded(second)}. The sums are exact, and limited to n·m ≤ {MOST_SAMPLES}."
    )


def inequalities_notes(scenario: Scenario) -> list[str]:
    whole = proposition_1(point_of(scenario)).information
    alone = float(BernoulliInformation([point_of(scenario)]).cmi().task[0, 0])
    return [
        HELD_OUT_NOTE,
        f"The paper treats two task terms as equal. Given the whole meta-supersample (Eq. 10), "
        f"the term is {_rounded(whole)} nats. Given one task alone, as in the CMI bound here, it "
        f"is {_rounded(alone)}.",
    ]


def inequalities_rows(scenario: Scenario) -> Rows:
    environment, *sizes = point_of(scenario)
    gaps = truth(environment, *(np.array([size], dtype=float) for size in sizes))
    return [
        {
            "Proposition": f"{level.number}: {level.name} level",
            "E Δ": _rounded(level.inequality.mean_gap, 4),
            "True gap at this level": _rounded(gap[0], 4),
            "E ı (nats)": _rounded(level.inequality.information, 4),
            "Bound on E Δ in Eq. 10": _rounded(level.inequality.gap_bound, 4),
        }
        for level, gap in zip(levels(scenario), (gaps.task, gaps.environment), strict=True)
    ]


def _rounded(value: float, digits: int = 3) -> str:
    """A long sum leaves rounding errors where the answer is exactly 0 or 1."""
    return number(round(float(value), 12) + 0.0, digits)
