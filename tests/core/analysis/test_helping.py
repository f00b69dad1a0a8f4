"""The yardsticks, and what is said about meta-learning helping."""

import numpy as np
import pytest
from oracles import RawBits
from support import reference

from metabounds.core import figure, table
from metabounds.core.analysis.helping import verdict
from metabounds.core.bounds.binary_kl import kl_inverse
from metabounds.core.bounds.bound import Guarantee
from metabounds.core.bounds.catalogue import BOUNDS
from metabounds.core.exports import export
from metabounds.core.problems.bernoulli.simulation import simulate
from metabounds.core.scenario import Scenario
from metabounds.core.scenario.registry import PROBLEMS
from metabounds.core.topics.lookup import explain
from metabounds.core.topics.text.takeaway import curves_details, curves_takeaway

ALIKE = {"probs": [0.5, 0.5], "means": [0.75, 0.85], "n": 2000, "m": 3, "alpha": 0.05}


@pytest.mark.parametrize("case", [*reference("later_bounds"), *reference("rules")])
def test_yardsticks_match_the_reference(case):
    row = table(Scenario(bounds=(), yardsticks="alone,floor", **case["given"]))
    assert row["alone_loss"][0] == pytest.approx(case["expect"]["alone_loss"], rel=1e-6, abs=0)
    assert row["floor"][0] == pytest.approx(case["expect"]["floor"], rel=0, abs=1e-6)


def test_their_columns_follow_the_bounds_and_come_only_on_request():
    usual = list(table(Scenario(bounds="kl"), parts=True))
    more = table(Scenario(bounds="kl", yardsticks="alone,floor"), parts=True)
    assert list(more) == [*usual[:-1], "alone_loss", "floor", "multi_task_loss"]


def test_there_is_no_floor_from_a_delta_of_a_half():
    rows = table(Scenario(bounds=(), yardsticks="floor", sweep="delta=0.49,0.5,0.9"))
    assert list(np.isnan(rows["floor"])) == [False, True, True]
    assert figure(Scenario(page="tightness", bounds="kl", delta=0.5)).yardstick is None


@pytest.mark.parametrize("means, m", [((0.75, 0.85), 3), ((0.02, 0.99), 4), ((0.5, 0.4), 1)])
def test_learning_alone_is_the_better_of_the_sample_mean_and_laplaces_rule(means, m):
    def loss(predict):
        return np.mean(
            [
                sum(
                    chance * (mean * (1 - w) ** 2 + (1 - mean) * w**2)
                    for bits, chance in RawBits.data(mean, m)
                    for w in [predict(sum(bits))]
                )
                for mean in means
            ]
        )

    row = table(Scenario(probs=(0.5, 0.5), means=means, m=m, bounds=(), yardsticks="alone"))
    best = min(loss(lambda k: k / m), loss(lambda k: (k + 1) / (m + 2)))
    assert row["alone_loss"][0] == pytest.approx(best, rel=1e-12)


def test_they_are_drawn_and_explained_but_never_ranked():
    scenario = Scenario(bounds="kl", yardsticks="alone,floor")
    assert [line.id for line in figure(scenario).lines][-3:-1] == ["alone_loss", "floor"]
    assert [row["Bound"] for row in explain(scenario).rows] == ["True loss", "kl"]
    assert "half of the training sets" in export(scenario, "txt").decode()
    assert "δ = 0.05" in export(scenario.replace(bounds=()), "txt").decode()


@pytest.mark.parametrize(
    "values, words",
    [
        ({}, "does not help here: learning each task alone gives 0.14."),
        ({}, "The learner would do best with α = 0.986."),
        ({"alpha": 0.986}, "alone gives 0.14028, against 0.14027"),
        ({"alpha": 1, "probs": [0.5, 0.5], "means": [0.02, 0.99]}, "changes nothing here"),
        (ALIKE | {"alpha": 1}, "does not help here: learning each task alone gives 0.191."),
        ({"alpha": 0.99}, "but no bound shown proves it"),
        (ALIKE, "and Hold-out variance, which is not shown, proves it on 1,9"),
        (ALIKE | {"bounds": "holdout_variance"}, "and Hold-out variance proves it on 1,9"),
        (
            ALIKE | {"bounds": "holdout_variance", "n": 1104},
            "but Hold-out variance proves it on only",
        ),
        (ALIKE | {"n": 490}, "but no bound shown proves it"),  # It beats only the sample mean here.
        ({"problem": "rules", "bounds": "itmi_kl"}, "and ITMI kl proves it on average"),
        ({"problem": "rules", "n": 1018}, "may prove it, but the simulation cannot count"),
        (ALIKE | {"bounds": "itmi_centred"}, "proves it on average."),
        (ALIKE | {"kl_env": 0, "kl_task": 0}, "no bound shown proves it"),  # what-ifs prove nothing
    ],
)
def test_the_line_says_whether_it_helps(values, words):
    scenario = Scenario(**{"bounds": "kl"} | values)
    assert words in " ".join([curves_takeaway(scenario), *curves_details(scenario)])


def test_the_best_alpha_is_the_least_true_loss():
    scenario = Scenario(**ALIKE | {"n": 7, "bounds": ()})
    alphas = np.linspace(0, 1, 401)
    losses = table(scenario.replace(sweep="alpha=" + ",".join(map(str, alphas))))["true_loss"]
    stated = float(curves_details(scenario)[-1].rpartition(" ")[2].rstrip("."))
    assert stated == pytest.approx(alphas[np.argmin(losses)], abs=0.002)


@pytest.mark.parametrize("problem", ["bernoulli", "rules"])
def test_each_problem_has_a_preset_that_proves_it(problem):
    preset = PROBLEMS[problem].presets["helps"]
    shown = [bound.id for bound in preset.shows]
    proof = verdict(Scenario(problem=problem, bounds=shown, **preset.values)).proof
    assert proof.bound in preset.shows and proof.share >= 0.99


def share_of_proofs(n):
    """From raw flips of the alike coins, with the leave-one-out scores worked out flip by flip."""
    rng, m, alpha, sets = np.random.default_rng(1), ALIKE["m"], ALIKE["alpha"], 1500
    flips = rng.random((sets, n, m)) < rng.choice(ALIKE["means"], (sets, n, 1))
    others = (flips.sum(axis=2, keepdims=True) - flips) / (m - 1)
    guesses = alpha * others + (1 - alpha) * flips.mean(axis=(1, 2), keepdims=True)
    scores = ((guesses - flips) ** 2).mean(axis=2)
    rest, variance = 1 - scores.mean(axis=1), scores.var(axis=1)
    low, cost = 1 - rest - variance / rest, np.log((n * m + 1) * 2 * np.sqrt(n) / 0.05) / n
    return np.mean(low + (1 - low) * kl_inverse(variance / (variance + rest**2), cost) < 0.1912)


def test_the_planner_finds_the_n_at_which_19_of_20_training_sets_prove_it():
    data = figure(Scenario(page="regimes", figure="helps", **ALIKE)).data
    assert data["bound"][0] == "holdout_variance"  # although it was not chosen
    least, crossing = int(data["least_n"][0]), int(data["crossing_n"][0])
    sweep = f"n={crossing - 1},{crossing}"
    rows = table(Scenario(**ALIKE, bounds="holdout_variance", yardsticks="alone", sweep=sweep))
    assert list(rows["holdout_variance"] < rows["alone_loss"]) == [False, True]
    assert share_of_proofs(crossing) == pytest.approx(0.5, abs=0.06)
    assert share_of_proofs(least) == pytest.approx(0.95, abs=0.025)
    on_the_front_page = (verdict(Scenario(**ALIKE | {"n": n})).proof for n in (least - 1, least))
    assert [proof.is_reliable for proof in on_the_front_page] == [False, True]
    assert "nothing can prove it" in explain(Scenario(page="regimes", figure="helps")).takeaway


def test_on_average_only_a_bound_on_average_is_named():
    shown = explain(Scenario(page="regimes", figure="helps", problem="rules", guarantee="average"))
    assert "ITMI kl proves it on average at n = 21." in shown.takeaway
    assert {BOUNDS[id].guarantee for id in shown.figure.ids} == {Guarantee.AVERAGE}


def test_a_bound_that_the_draws_cannot_evaluate_gets_no_n():
    shown = explain(Scenario(page="regimes", figure="helps", problem="rules"))
    place = shown.figure.ids.index("holdout_kl")
    assert np.isnan(shown.figure.data["least_n"][place])
    assert shown.figure.texts[place] == "not counted"
    assert "1,018" not in shown.takeaway


def test_training_sets_are_drawn_once_and_only_where_a_curve_is_below_the_line():
    before = simulate.computed
    curves_takeaway(Scenario(bounds="kl", n=77))
    assert simulate.computed == before
    for delta in (0.05, 0.01):
        curves_takeaway(Scenario(**ALIKE | {"bounds": "kl", "n": 2345, "delta": delta}))
    assert simulate.computed == before + 1


def test_the_ladder_marks_the_floor_for_bounds_with_a_delta():
    ladder = Scenario(page="tightness", bounds="kl,itmi")
    assert figure(ladder).yardstick.x == pytest.approx(6.9, abs=0.05)
    assert figure(ladder.replace(bounds="itmi")).yardstick is None
