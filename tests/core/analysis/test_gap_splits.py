"""Each bound's parts are compared with the true parts of its own split."""

import math
from itertools import product

import numpy as np
import pytest
from oracles import RawBits
from support import reference

from metabounds.core import add_problem, figure, table
from metabounds.core.analysis.rates import slopes
from metabounds.core.exports import export
from metabounds.core.scenario import Scenario
from metabounds.core.topics.lookup import explain


def multi_task_loss_of_raw_bits(probs, means, n, m, alpha):
    """Every choice of n tasks and of their flips, with each prediction scored on its own task."""
    learner, total = RawBits(probs, means, n, m, alpha), 0
    tasks = [
        (mean, bits, prob * chance)
        for prob, mean in zip(probs, means, strict=True)
        for bits, chance in RawBits.data(mean, m)
    ]
    for drawn in product(tasks, repeat=n):
        u = learner.meta_learner([bits for _, bits, _ in drawn])
        for mean, bits, _ in drawn:
            w = float(learner.base_learner(bits, u))
            risk = mean * (1 - w) ** 2 + (1 - mean) * w**2
            total += math.prod(chance for *_, chance in drawn) * risk / n
    return total


@pytest.mark.parametrize("n, m", [(1, 1), (1, 4), (2, 3), (3, 2)])
@pytest.mark.parametrize("alpha", [0, 0.37, 0.9, 1])
def test_the_coins_multi_task_loss_against_every_training_set(n, m, alpha):
    given = {"probs": (0.3, 0.7), "means": (0.2, 0.9), "n": n, "m": m, "alpha": alpha}
    expected = multi_task_loss_of_raw_bits(**given)
    row = table(Scenario(bounds=(), **given), parts=True)
    assert list(row)[-1] == "multi_task_loss"
    assert row["multi_task_loss"][0] == pytest.approx(expected, abs=1e-13)
    bars = figure(Scenario(bounds="kl", figure="parts", **given))
    _, across, within = (x.values[bars.ids.index("true_loss_multi_task")] for x in bars.segments)
    assert across == pytest.approx(row["true_loss"][0] - expected, abs=1e-13)
    assert within == pytest.approx(expected - row["train_loss"][0], abs=1e-13)


def test_the_multi_task_loss_of_one_block_is_that_of_one_coin_on_average():
    sizes = {"n": 3, "m": 2, "alpha": 0.37}
    each = [multi_task_loss_of_raw_bits([1], [mean], **sizes) for mean in (0.2, 0.9)]
    block = Scenario(page="dependence", probs=(0.3, 0.7), means=(0.2, 0.9), block=3, **sizes)
    assert table(block, parts=True)["multi_task_loss"][0] == pytest.approx(each @ np.r_[0.3, 0.7])


@pytest.mark.parametrize("case", reference("later_bounds"))
def test_the_multi_task_loss_matches_the_reference(case):
    row = table(Scenario(bounds=(), **case["given"]), parts=True)
    assert row["multi_task_loss"][0] == pytest.approx(case["expect"]["multi_task_loss"], rel=1e-9)


def test_the_released_columns_keep_the_information_split():
    row = table(Scenario(problem="rules", n=1, bounds="kl"), parts=True)
    found = [row[name][0] for name in ("true_env_part", "true_task_part", "multi_task_loss")]
    assert found == pytest.approx([0.028, 0.022, 0.050], abs=5e-4)
    assert "multi_task_loss" not in table(Scenario(problem="rules", bounds="kl"))


def test_each_ratio_is_to_the_true_part_in_the_bounds_own_split():
    scenario = Scenario(page="tightness", problem="rules", n=1, bounds="kl,holdout_kl,itmi")
    row = table(scenario, parts=True)

    def ratios(level):
        rows = explain(scenario.replace(figure=f"{level}_level")).rows
        return {cells["Bound"]: cells["Ratio to the true gap's part"] for cells in rows}

    within = ratios("task")
    for label, id, truth in [
        ("kl", "kl", "multi_task_loss"),
        ("Hold-out kl", "holdout_kl", "multi_task_loss"),
        ("ITMI", "itmi", "true_task_part"),
    ]:
        expected = row[f"{id}_task_part"][0] / row[truth][0]
        assert float(within[label]) == pytest.approx(expected, rel=5e-3)
    assert ratios("environment")["kl"] == "–"  # Guan & Lu's environment level is 0 for the rules.


def test_each_split_has_its_own_true_slopes():
    rates = Scenario(page="tightness", figure="rates", problem="rules", n=1, bounds="kl,itmi")
    rows = {cells["Slope of"]: cells for cells in explain(rates).rows}
    assert rows["True gap (PAC-Bayes split)"]["Environment in n"] == "–"
    assert rows["True gap (information split)"]["Environment in n"] != "–"
    # Here the environment level is negative up to m = 5 and positive after, so it has no slope.
    coins = {"probs": (0.5, 0.5), "means": (0.3, 0.7), "m": 5, "bounds": "kl"}
    assert np.isnan(slopes(Scenario(**coins), "m")["true_loss_multi_task"].environment)


def test_a_negative_environment_level_is_stated_and_gives_no_ratio():
    given = {"probs": (1,), "means": (0.5,), "n": 2, "m": 2, "bounds": "kl"}
    scenario = Scenario(page="tightness", figure="environment_level", **given)
    shown = explain(scenario)
    assert "−0.0312 as PAC-Bayes bounds split it" in shown.notes[0]
    assert shown.rows[-1]["Ratio to the true gap's part"] == "–"
    assert any("is negative in places" in note for note in shown.notes)
    assert "Guan & Lu" in export(scenario, "txt").decode()
    assert any("negative" in note for note in explain(Scenario(figure="parts", **given)).notes)


def test_a_problem_that_lacks_the_multi_task_loss_gives_no_ratio(scratch_registry):
    def run(rng, n, m):
        return {"train_loss": 0.1, "true_loss": 0.3, "kl_env": 1, "kl_task": 1, "env_part": 0.05}

    add_problem("only_one_split", run)
    scenario = Scenario(page="tightness", problem="only_one_split", bounds="kl", runs=2, points=2)
    assert "multi_task_loss" not in table(scenario, parts=True)
    shown = explain(scenario.replace(figure="task_level"))
    assert [cells["Ratio to the true gap's part"] for cells in shown.rows] == ["1", "–"]
    assert np.allclose(shown.figure.lines[0].y, 0.15)
    assert any("cannot be compared" in note for note in shown.notes)
