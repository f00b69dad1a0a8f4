"""The ladder, the levels and the rates."""

import itertools

import numpy as np
import pytest
from scipy import optimize, special

from metabounds.core import figure, table
from metabounds.core.analysis.rates import slopes
from metabounds.core.scenario import Scenario
from metabounds.core.topics.lookup import view_of

LADDER = ("mi", "itmi", "itmi_cgf", "itmi_centred")


def dv_from_definition(joint, f):
    """`joint` maps (output, data) to its chance."""
    outputs, data = {}, {}
    for (u, d), p in joint.items():
        outputs[u], data[d] = outputs.get(u, 0) + p, data.get(d, 0) + p
    information = sum(p * np.log(p / outputs[u] / data[d]) for (u, d), p in joint.items())
    masses = np.array([outputs[u] * data[d] for u in outputs for d in data])
    values = np.array([f(u, d) for u in outputs for d in data])
    values -= masses @ values

    def objective(log_lambda):
        scale = np.exp(log_lambda)
        return (information + special.logsumexp(scale * values, b=masses)) / scale

    return optimize.minimize_scalar(objective, bounds=(-10, 25), options={"xatol": 1e-9}).fun


def ladder_from_raw_bits(probs, means, n, m, alpha, centred):
    def chance(bits, mean):
        return np.prod([mean if bit else 1 - mean for bit in bits])

    across, mu = {}, np.dot(probs, means)
    for tasks in itertools.product(itertools.product((0, 1), repeat=m), repeat=n):
        p = np.prod([np.dot(probs, [chance(bits, x) for x in means]) for bits in tasks])
        key = (np.mean(tasks), np.mean(tasks[0]))
        across[key] = across.get(key, 0) + p
    weight = (1 - alpha) ** 2
    gap = dv_from_definition(
        across,
        lambda u, d: (
            2 * weight * (u - mu) * (d - mu) if centred else -weight * (u - d) ** 2 - d * (1 - d)
        ),
    )
    for p_task, mean in zip(probs, means, strict=True):
        within = {}
        for ((u, _), p), bits in itertools.product(
            across.items(), itertools.product((0, 1), repeat=m)
        ):
            key = (round(alpha * np.mean(bits) + (1 - alpha) * u, 12), bits[0])
            within[key] = within.get(key, 0) + p * chance(bits, mean)
        centre = alpha * mean + (1 - alpha) * mu

        def f(w, z, centre=centre, mean=mean):
            return 2 * (w - centre) * (z - mean) if centred else -((w - z) ** 2)

        gap += p_task * dv_from_definition(within, f)
    return gap


@pytest.mark.parametrize("n, m, alpha", [(1, 1, 0.5), (2, 2, 0.5), (3, 2, 0.25), (2, 3, 0.37)])
@pytest.mark.parametrize("id", LADDER[2:])
def test_the_ladder_against_enumeration(id, n, m, alpha):
    given = {"probs": (0.3, 0.7), "means": (0.2, 0.9), "n": n, "m": m, "alpha": alpha}
    row = table(Scenario(**given, bounds=[id])).iloc[0]
    expected = ladder_from_raw_bits(**given, centred=id == "itmi_centred")
    assert row[id] - row["train_loss"] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    "given",
    [
        {"n": 10_000},
        {"n": 10_000, "m": 1, "alpha": 0},
        {"probs": "0.999,0.001", "means": "0,1", "m": 5, "sweep": "n=1,7,300,10000"},
        {"probs": "0.99,0.01", "means": "0.02,0.95", "m": 20, "sweep": "n=1,30,10000"},
        {"n": 20, "m": 7, "sweep": "alpha=0,0.01,0.37,0.5,1"},
        {"probs": "1", "means": "0.5", "n": 3, "sweep": "m=1,2,50"},
    ],
    ids=str,
)
def test_the_guaranteed_order_and_the_truth(given):
    rows = table(Scenario(**given, bounds=LADDER))
    assert np.all(rows["itmi_cgf"] <= rows["itmi"] + 1e-7)
    assert np.all(rows["itmi"] <= rows["mi"] + 1e-7)
    assert np.all(rows[list(LADDER)].min(axis=1) >= rows["true_loss"] - 1e-9)


def test_the_ladders_order_is_read_from_the_numbers():
    usual = figure(Scenario(page="tightness", n=50, m=50, bounds=LADDER[::-1]))
    assert usual.ids == LADDER
    assert np.allclose(usual.data["ratio"][:2], (82, 32), 0.02)
    tiny = figure(Scenario(page="tightness", n=1, m=1, bounds=LADDER[2:]))
    assert tiny.ids == ("itmi_centred", "itmi_cgf")


def test_a_true_gap_of_zero_shows_gaps():
    scenario = Scenario(page="tightness", probs="1", means="0", m=3)
    assert not figure(scenario).x.log
    assert "no bound is a multiple" in view_of(scenario).takeaway(scenario)


def test_the_levels_add_up_to_the_gaps():
    view = {"m": 5, "sweep": "n=1,4,9", "n": 4, "bounds": "kl,mi"}
    levels = (
        figure(Scenario(page="tightness", figure=f"{level}_level", **view)).lines
        for level in ("environment", "task")
    )
    wholes = figure(Scenario(show="gap", **view)).lines
    # The last line of each level is the true gap again, in the PAC-Bayes split.
    for whole, *parts in zip((*wholes, wholes[0]), *levels, strict=True):
        assert whole.y == pytest.approx(parts[0].y + parts[1].y)


def test_the_oracle_priors_kl_is_mis_term():
    scenario = Scenario(page="tightness", figure="environment_nats", m=4, prior="oracle", points=5)
    lines = {line.id: line.y for line in figure(scenario).lines}
    assert lines["kl_env"] == pytest.approx(lines["mi"])
    assert np.all(lines["itmi"] <= lines["mi"])


def test_slopes_that_are_known_exactly():
    scenario = Scenario(page="tightness", n=1000, m=10, bounds="pentina")
    in_n, in_m = slopes(scenario, "n"), slopes(scenario, "m")
    assert (in_n["true_loss"].environment, in_m["true_loss"].task) == pytest.approx((-1, -1))
    # (ln(nm + 1) + c)/√n has the slope −1/2 + 1/(ln(nm + 1) + c).
    expected = -0.5 + 1 / (np.log(10_001) + 1 / 8 + np.log(40))
    assert in_n["pentina"].environment == pytest.approx(expected, abs=1e-3)
    assert np.isnan(slopes(scenario.replace(alpha=0), "m")["true_loss"].task)


def test_the_fast_rate_needs_a_training_loss_of_zero():
    scenario = Scenario(page="tightness", figure="fast_rate")
    perfect, _, real = view_of(scenario).rows(scenario)
    assert (perfect["kl's last slope"], real["kl's last slope"]) == ("−1.00", "−0.50")
    factor = 3 * np.log(1.5) * 2 * np.log(2)
    cost = (factor - 1) * table(Scenario(bounds=()))["train_loss"][0]
    assert float(real["Cost of Catoni's two factors"]) == pytest.approx(cost, rel=5e-3)


@pytest.mark.parametrize("alpha, noted", [(0.5, True), (0.51, False), (1, False)])
def test_the_dip_at_a_simple_alpha_is_explained(alpha, noted):
    scenario = Scenario(page="tightness", n=20, m=5, alpha=alpha)
    assert any("share an output" in x for x in view_of(scenario).notes(scenario, None)) == noted
