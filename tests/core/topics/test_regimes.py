"""The maps and the planner, against plain searches."""

import re

import numpy as np
import pytest

from metabounds.core import figure, table
from metabounds.core.analysis.evaluation import evaluate
from metabounds.core.analysis.planner import best_allocations, plans
from metabounds.core.scenario import Scenario
from metabounds.core.topics.lookup import explain, view_of

REGIMES = Scenario(page="regimes")


def at(bounds, **given):
    return table(Scenario(bounds=bounds, **given)).iloc[0]


def test_each_cell_has_the_tightest_bound_of_its_own_point():
    chart = figure(REGIMES.replace(cells=5))
    ids = ["catoni", "kl", "pentina", "rothfuss"]
    assert len(set(chart.data["tightest"])) > 2
    for (row, column), value in np.ndenumerate(chart.values):
        alone = at(ids, n=chart.xs[column], m=chart.ys[row])[ids]
        assert value == pytest.approx(alone.min())
        label = chart.key[chart.kinds[row, column]].label.lower()
        assert label == alone.idxmin()
        assert chart.vacuous[row, column] == (alone.min() >= 1)


def test_the_two_kinds_of_guarantee_compete_only_on_request():
    small = REGIMES.replace(cells=2, xrange=(2, 5), yrange=(2, 5), n=2, m=2)
    assert "itmi" not in figure(small).data["tightest"]
    both = small.replace(guarantee="both")
    assert set(figure(both).data["tightest"]) == {"itmi"}
    assert "promise different things" in view_of(both).notes(both, None)[0]


def test_the_ratio_map():
    chart = figure(REGIMES.replace(figure="ratio", cells=3, map_x="alpha", map_y="delta"))
    row = at("kl", alpha=chart.xs[2], delta=chart.ys[1])
    expected = (row["kl"] - row["train_loss"]) / (row["true_loss"] - row["train_loss"])
    assert chart.values[1, 2] == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "given",
    [
        {"bounds": "catoni,kl,pentina,amit_meir", "target": 0.6},
        {"bounds": "kl,kl_inverted", "vary": "m", "target": 0.7},
        {"bounds": "kl", "prior": "oracle", "m": 20, "target": 0.85},
        {"bounds": "mi,itmi", "vary": "m", "n": 20, "target": 0.62, "probs": "1", "means": "0.4"},
    ],
    ids=str,
)
def test_the_planner_against_a_plain_search(given):
    scenario = REGIMES.replace(**given)
    found = plans(scenario)
    assert any(plan.least for plan in found)
    for plan in found:
        tried = np.arange(1, (plan.least or scenario.number(scenario.vary).high) + 1)
        totals = evaluate(scenario.replace(bounds=[plan.bound.id]), **{scenario.vary: tried})
        reaching = tried[totals.bounds[plan.bound.id].total <= scenario.target]
        assert reaching.tolist() == ([plan.least] if plan.least else [])


def test_a_bound_that_rises_again_is_found_in_its_dip():
    # Amit and Meir's task part grows with ln n, so bisection from the far end would find nothing.
    scenario = REGIMES.replace(bounds="amit_meir", m=30)
    totals = evaluate(scenario, n=np.arange(1, 10_001)).bounds["amit_meir"].total
    assert np.nanmin(totals) < totals[-1]
    [plan] = plans(scenario.replace(target=(np.nanmin(totals) + totals[-1]) / 2))
    assert plan.least and not plan.stays


@pytest.mark.parametrize(
    "given, obstacle",
    [
        ({"bounds": "kl", "target": 0.1}, "the training loss"),
        ({"bounds": "pentina"}, "the task level"),
        ({"bounds": "catoni", "target": 0.25}, "its task-level KL term, 0.112, .*, and its factor"),
        ({"bounds": "catoni", "m": 1000, "target": 0.28}, "its factor of 1.69, which takes"),
        ({"bounds": "catoni", "m": 3, "target": 0.2}, "its task-level KL term"),
        ({"bounds": "kl", "vary": "m", "n": 5}, "the environment level"),
        ({"bounds": "amit_meir", "m": 1}, "its conditions"),
    ],
)
def test_what_prevents_a_target_is_named(given, obstacle):
    scenario = REGIMES.replace(figure="planner", **given)
    assert re.search(f"held back by {obstacle}", view_of(scenario).takeaway(scenario))


@pytest.mark.parametrize("budget", [1, 97, 600])
def test_the_best_split_against_every_pair(budget):
    scenario = REGIMES.replace(budget=budget, bounds="kl,catoni,rothfuss")
    pairs = np.array([(n, m) for n in range(1, budget + 1) for m in range(1, budget // n + 1)])
    every = evaluate(scenario, n=pairs[:, 0], m=pairs[:, 1]).bounds
    for split in best_allocations(scenario)[1]:
        assert split.n * split.m <= budget
        assert split.value == pytest.approx(every[split.id].total.min())


def test_the_planner_says_in_a_whole_sentence_that_the_training_loss_is_too_high():
    scenario = Scenario(page="regimes", figure="planner", bounds="catoni", target=0.1)
    reading = view_of(scenario).takeaway(scenario)
    assert "Catoni is held back by the training loss, 0.16" in reading
    assert reading.endswith(", which is already at the target or above.")


@pytest.mark.parametrize("figure", ["winners", "planner", "budget"])
def test_a_claim_below_the_truth_is_named_wherever_it_wins(figure):
    def notes(formula):
        given = {"own_bound": formula, "bounds": "kl,own_bound", "figure": figure}
        return " ".join(explain(REGIMES.replace(**given)).notes)

    assert "Own bound (claimed) is below the true loss at" in notes("train_loss")
    assert "below the true loss" not in notes("train_loss + 1")
