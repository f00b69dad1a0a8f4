"""The text of `/supersample`: each figure's takeaway, notes and table.

A takeaway is the sentences under a figure that say what its numbers show. Each is a function of a
scenario, the checked values of the page's parameters. The page shows a table of coin flips, the
meta-supersample, from which the bits R select tasks and the bits S select samples. U is the
meta-learner's output and W is a task's prediction. CMI is the information that they hold about R
and S, and MI is that which they hold about the data. "The paper" is Rezazadeh et al.
"""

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
from ..model.view import Rows
from .information import levels, terms
from .setting import bracketed, indexed, picks_of, point_of, selected_in

# The table of the selections that fit U lists at most this many.
_MOST_LISTED = 32
SUM_NOTE = "U averages all n training tasks. Section V of the paper stops its sum at n − 1."
_HELD_OUT_NOTE = (
    "In Proposition 1, W learns from the held-out task. The paper's Eq. 15 prints the training "
    "task in its place."
)


def selections_takeaway(scenario: Scenario) -> str:
    """Return the sentences that say which tasks and samples R and S pick, and what U is."""
    selected = selected_in(scenario)
    tasks = listed([str(task + 1) for task in selected.training_tasks])
    samples = listed([bracketed(row) for row in selected.training_set])
    noun = "tasks" if selected.n > 1 else "task"
    return (
        f"R = {bracketed(selected.r)} picks {noun} {tasks}, and S picks the "
        f"training set {samples}. CMI measures how much U = {number(selected.u, 3)} gives away "
        "about these picks, to someone who sees the whole table."
    )


def observer_takeaway(scenario: Scenario) -> str:
    """Return the sentences that say how much U tells someone who sees the whole table."""
    observer = Observer(selected_in(scenario))
    bits, fitting = observer.bits, observer.fitting
    return (
        f"U = {number(observer.selected.u, 3)} leaves {fitting:,} of the {2**bits:,} "
        f"selections, all equally likely. The observer gains ln({2**bits:,}/{fitting:,}) = "
        f"{number(observer.learned, 3)} nats, and {number(observer.information, 3)} on average "
        f"over the selections. The ceiling is {bits} ln 2 = {number(bits * math.log(2), 3)}."
    )


def posterior_rows(scenario: Scenario) -> Rows:
    """Return a table of the selections that give the observed U, with the true one first.

    If there are too many to list, a last row says how many are left out.
    """
    selected = selected_in(scenario)
    observer, true_picks = Observer(selected), picks_of(selected)
    others = (
        selection
        for selection in observer.selections()
        if not np.array_equal(picks_of(selection), true_picks)
    )
    chance = f"1/{observer.fitting:,}"
    rows = [
        {
            "Selection that fits U": "The true one" if selection is selected else "Another",
            "R": bracketed(selection.r),
            **{indexed("S", slot): bracketed(picks) for slot, picks in enumerate(selection.s)},
            "Posterior": chance,
        }
        for selection in (selected, *islice(others, _MOST_LISTED - 1))
    ]
    if unlisted := observer.fitting - len(rows):
        summary = {"Selection that fits U": f"{unlisted:,} more", "Posterior": f"{chance} each"}
        rows.append(dict.fromkeys(rows[0], "…") | summary)
    return rows


def information_takeaway(scenario: Scenario) -> str:
    """Return the sentences that compare what U holds about the selections and about the data."""
    revealed = terms(scenario)
    cmi, mi = revealed["cmi_env"], revealed["mi_env"]
    return (
        f"Averaged over supersamples, U holds {cmi.text} nats about the selections, and no learner "
        f"can pass {cmi.ceiling}. It holds {mi.text} nats about the data, which is MI's term."
    )


def information_notes(scenario: Scenario) -> list[str]:
    """Return the note that warns against judging the two bounds by their information terms."""
    return [
        "MI's term has no such ceiling: for continuous data it can be infinite. Here it stays "
        f"small only because U takes at most {scenario.n * scenario.m + 1} values. A smaller term "
        "need not give a smaller bound, since CMI's constant is twice MI's."
    ]


def information_rows(scenario: Scenario) -> Rows:
    """Return a table of the information terms, with each one's meaning, value and ceiling.

    If n·m is small enough to sum over every table, a last row gives the task term in the form of
    the paper's Eq. 10, which conditions on the whole meta-supersample.
    """
    point, revealed = point_of(scenario), terms(scenario)
    meanings = {
        "supersample_env": "About R and S, given the meta-supersample drawn",
        "cmi_env": "The same, averaged over meta-supersamples",
        "mi_env": "About the training set",
        "cmi_task": "About S, given the held-out task's supersample alone",
        "mi_task": "About a new task's samples, averaged over the tasks",
    }
    if point.n * point.m <= MOST_SAMPLES:
        given_whole_table = proposition_1(point).information
        revealed["whole"] = replace(
            revealed["cmi_task"], label="W: Eq. 10's form", nats=given_whole_table
        )
        meanings["whole"] = "About S, given the whole meta-supersample and that slot's R"
    return [
        {
            "Term": term.label,
            "Information": meanings[id],
            "Nats": term.text,
            "Ceiling (nats)": term.ceiling if term.bits else "None from the selections",
        }
        for id, term in revealed.items()
    ]


def inequalities_takeaway(scenario: Scenario) -> str:
    """Return the sentences that say how close each of the paper's propositions comes to 1."""
    first, second = (level.inequality.peak for level in levels(scenario))
    return (
        f"Neither may pass 1. Proposition 1 peaks at {_rounded(first)}, and Proposition 2 at "
        f"{_rounded(second)}. The sums are exact, and limited to n·m ≤ {MOST_SAMPLES}."
    )


def inequalities_notes(scenario: Scenario) -> list[str]:
    """Return the notes on the two places where this page departs from the paper."""
    given_whole_table = proposition_1(point_of(scenario)).information
    given_one_task = float(BernoulliInformation([point_of(scenario)]).cmi().task[0, 0])
    return [
        _HELD_OUT_NOTE,
        f"The paper treats two task terms as equal. Given the whole meta-supersample (Eq. 10), "
        f"the term is {_rounded(given_whole_table)} nats. Given one task alone, as in the CMI "
        f"bound here, it is {_rounded(given_one_task)}.",
    ]


def inequalities_rows(scenario: Scenario) -> Rows:
    """Return a row for each proposition, with its mean gap E Δ, the true gap and their bound.

    The true gap comes from a closed formula, so its agreement with E Δ checks the long sum.
    """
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
    """Return a number as text, without the rounding error that a long sum leaves at 0 or 1."""
    # Adding 0.0 turns −0 into 0.
    return number(round(float(value), 12) + 0.0, digits)
