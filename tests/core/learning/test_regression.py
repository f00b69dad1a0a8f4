"""Algorithm 2: its gradients, its tasks, and that it learns."""

import itertools
import math
from functools import cache

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
from autograd.scipy.special import logsumexp
from scipy import stats

from metabounds.core import InputError
from metabounds.core.exports import export
from metabounds.core.jobs.reports import reports
from metabounds.core.learning.optimisers import Adam
from metabounds.core.learning.regression import gohp
from metabounds.core.learning.regression.network import Network, from_hyper_prior, hyper_prior_score
from metabounds.core.learning.regression.sources import (
    ENVIRONMENTS,
    cauchy_mean,
    cauchy_oracle,
    from_table,
)
from metabounds.core.learning.regression.tasks import SampleRows, Scaling, Stream
from metabounds.core.readers.samples import EXAMPLE, read_samples
from metabounds.core.scenario import Scenario
from metabounds.core.support.assets import asset_text
from metabounds.core.topics.regression.run import explained_figures
from metabounds.core.topics.regression.run import run as regress
from metabounds.core.topics.regression.tasks import explained_table

pytestmark = pytest.mark.slow

SEA = asset_text(EXAMPLE).encode()
EVERY_METHOD = "gohp,pacoh,scratch,maml"
TINY = {"steps": 6, "fit_steps": 3, "test_tasks": 2, "hidden": 4, "weight_draws": 2}


def setting(**values):
    return Scenario(page="regression", **values)


@cache
def last_report(upload=None, **values):
    *_, last = reports(regress, setting(**values), upload)
    return last


def table(rows, header="task,y,a,b"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode()


def log_likelihood(widths, weights, x, y):
    """One network's, summed over the rows, written out plainly for autograd."""
    start = 0
    for depth, (inputs, outputs) in enumerate(itertools.pairwise(widths)):
        middle = start + inputs * outputs
        matrix = weights[start:middle].reshape(inputs, outputs)
        x = anp.dot(anp.maximum(x, 0) if depth else x, matrix) + weights[middle : middle + outputs]
        start = middle + outputs
    variance = anp.exp(2 * weights[-1])
    return anp.sum(-((y - x[:, 0]) ** 2) / (2 * variance) - anp.log(2 * np.pi * variance) / 2)


@pytest.mark.parametrize("method", ["gohp", "pacoh"])
@pytest.mark.parametrize(("features", "hidden"), [(1, (5,)), (3, (4, 1, 3))])
def test_the_gradient_of_ln_z(method, features, hidden):
    random, network = np.random.default_rng(1), Network(features, hidden)
    sizes = np.array([4, 1, 6])
    x, y = random.normal(size=(11, features)), random.normal(size=11)
    particles = from_hyper_prior(random, 2, network.size).astype(float)
    noise = random.normal(size=(2, 3, network.size))
    w, gamma = gohp.weighting(method, 3, sizes, 1.5)

    def ln_z(particles, k, i):
        rows = slice(sizes[:i].sum(), sizes[: i + 1].sum())
        draws = particles[k, 0] + anp.exp(particles[k, 1] / 2) * noise[k]
        fits = anp.array([log_likelihood(network.widths, d, x[rows], y[rows]) for d in draws])
        return logsumexp(gamma[i] * fits / sizes[i]) - math.log(3)

    def total(particles):
        return sum(w[i] * ln_z(particles, k, i) for k in range(2) for i in range(3))

    offsets = np.exp(particles[:, 1:] / 2) * noise
    values, gradient = gohp.log_z(network, particles, offsets, x, y, sizes, w, gamma)
    assert values == pytest.approx(
        np.array([[ln_z(particles, k, i) for i in range(3)] for k in (0, 1)])
    )
    assert gradient == pytest.approx(autograd.grad(total)(particles), abs=1e-9)


def test_the_gradient_of_a_fit():
    random, network = np.random.default_rng(2), Network(2, (4, 3))
    x, y = random.normal(size=(5, 2)), random.normal(size=5)
    anchors, moves = random.normal(0, 0.5, (2, 2, 3, network.size))
    sd = random.uniform(0.1, 0.5, (2, 1, network.size))

    def loss(moves):
        fitted = (anchors + sd * moves).reshape(6, -1)
        fits = sum(log_likelihood(network.widths, weights, x, y) for weights in fitted)
        return 0.3 * anp.sum(moves**2) / 2 - fits

    value, gradient = gohp.fit_loss(network, anchors, sd, moves, x, y, 0.3)
    assert value == pytest.approx(loss(moves))
    assert gradient == pytest.approx(autograd.grad(loss)(moves))


def test_the_gradient_of_the_hyper_prior():
    particles = np.random.default_rng(3).normal(size=(2, 2, 3))
    ahead, behind = (stats.norm.logpdf(particles + h, [[0], [-3]], 0.4) for h in (1e-5, -1e-5))
    assert hyper_prior_score(particles) == pytest.approx((ahead - behind) / 2e-5)


def test_the_weights_by_hand():
    m = np.array([20])
    # 1 / (1 + 20 × 0.63212 / 0.40547), and 1 / (√400 + 1)
    assert np.ravel(gohp.weighting("gohp", 20, m, 1.5)) == pytest.approx([0.031075, 20], 1e-4)
    assert np.ravel(gohp.weighting("pacoh", 20, m, 1.5)) == pytest.approx([1 / 21, 20**0.5])


def test_adam_follows_its_definition():
    x, expected, mean, square = np.array([1.0, -2.0]), np.array([1.0, -2.0]), 0, 0
    optimiser = Adam([x], 0.1)
    for step in range(1, 6):
        optimiser.step([x**3])
        mean, square = 0.9 * mean + 0.1 * expected**3, 0.999 * square + 0.001 * expected**6
        expected -= 0.1 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    assert x == pytest.approx(expected, 1e-12)


def test_the_cauchy_environment_has_its_stated_law():
    tasks = ENVIRONMENTS["cauchy"].split(50, 1, 20, 150).test
    x = np.vstack([task.unseen.x for task in tasks])
    assert stats.kstest(x.ravel(), stats.truncnorm(-3, 2, scale=2.5).cdf).pvalue > 0.001
    assert cauchy_mean(np.array([[-1.0, -1.0]])) == pytest.approx(1 + 6 / np.pi + 3 / (19 * np.pi))
    ripples = [task.unseen.y - cauchy_mean(task.unseen.x) for task in tasks]
    assert np.mean(np.square(ripples)) == pytest.approx(0.04 + 0.05**2, rel=0.05)
    errors = [task.unseen.y - cauchy_oracle(task.seen, task.unseen.x) for task in tasks]
    assert np.sqrt(np.mean(np.square(errors), axis=1)).mean() == pytest.approx(0.174, abs=0.005)


@pytest.mark.parametrize("env", ENVIRONMENTS)
def test_simulated_data_are_disjoint_and_the_drawn_tasks_are_the_trained_ones(env):
    split = ENVIRONMENTS[env].split(50, 6, 5, 6, curves=2)
    parts = [*split.training, *(rows for task in split.test for rows in (task.seen, task.unseen))]
    inputs = np.vstack([rows.x for rows in parts])
    assert len(np.unique(inputs, axis=0)) == 6 * 5 + 6 * 205
    drawn = ENVIRONMENTS[env].task(Stream.TRAINING_TASKS, 50, 3, 5, curve=True)
    assert drawn.seen.y == pytest.approx(split.training[3].y)


def test_a_table_holds_out_whole_tasks_and_uses_each_row_once():
    sizes = [9, 9, 3, 12, 1, 9, 20, 5, 9]
    rows = [(task, 100 * task + k, k, task) for task, size in enumerate(sizes) for k in range(size)]
    source = from_table(read_samples(table(rows)), setting(m=5))
    assert "“2”, “4” and “7”" in source.notices[0]
    for split in map(source.split, range(5)):
        held_out = {int(task.name) for task in split.test}
        assert len(held_out) == 3
        assert not held_out & {2, 4, 7}
        assert {y // 100 for rows in split.training for y in rows.y} == set(range(9)) - held_out
        assert [len(task.seen) for task in split.test] == [5] * 3
        parts = [*split.training, *(r for task in split.test for r in (task.seen, task.unseen))]
        assert sorted(np.hstack([part.y for part in parts])) == [row[1] for row in rows]


def test_the_scored_values_reach_no_prediction():
    rows = [[task, math.sin(k) + task, k] for task in range(6) for k in range(8)]
    first = last_report(table(rows, "task,y,x"), **TINY).result
    example = first.pictures.examples[0]
    for row in rows:
        row[1] += 50 * (str(row[0]) == example.task.name and row[2] in example.task.unseen.x)
    second = last_report(table(rows, "task,y,x"), **TINY).result
    assert second.scores["gohp"].errors[0, 0] > 40
    for method, expected in example.on_rows.items():
        assert np.array_equal(second.pictures.examples[0].on_rows[method], expected)


def test_scaling_fills_gaps_and_silences_a_feature_that_did_not_vary():
    scaling = Scaling.of(
        [SampleRows(np.array([[1, 0.1], [3, 0.1], [np.nan, 0.1]]), np.arange(3.0))]
    )
    assert scaling.x(np.array([[np.nan, 1e9], [4, 0.1]])).tolist() == [[0, 0], [2, 0]]


@pytest.mark.parametrize(
    "source",
    [{"env": "cauchy"}, {"env": "sinusoid"}, {"upload": SEA}],
    ids=["cauchy", "sinusoid", "sea"],
)
def test_a_short_run_beats_no_meta_learning(source):
    short = {"steps": 600, "weight_draws": 10, "particles": 3, "fit_steps": 40, "test_tasks": 8}
    scores = last_report(seed=50, methods=EVERY_METHOD, **short, **source).result.scores
    assert max(scores[id].rmse for id in ("gohp", "pacoh", "maml")) < 0.9 * scores["scratch"].rmse
    assert math.isnan(scores["maml"].coverage)


def test_a_seed_decides_its_result_whatever_else_is_run():
    together = last_report(seed=7, seeds=2, **TINY).result.scores["pacoh"]
    alone = last_report(seed=8, methods="pacoh", **TINY).result.scores["pacoh"]
    assert together.by_seed[0] != together.by_seed[1] == alone.rmse
    assert together.sd == pytest.approx(abs(np.diff(together.by_seed)[0]) / math.sqrt(2))


def test_progress_rises_to_the_end():
    shares = [
        report.share for report in reports(regress, setting(seeds=2, methods=EVERY_METHOD, **TINY))
    ]
    assert shares == sorted(shares)
    assert shares[-2:] == [1, 1]


@pytest.mark.parametrize("rate", [1e3, 1e99])
def test_a_diverged_loss_is_named(rate):
    with pytest.raises(InputError, match=r"diverged at step .* smaller learning_rate"):
        last_report(learning_rate=rate, **TINY)


def test_a_loss_that_rose_but_stayed_finite_gets_a_warning():
    values = {"steps": 60, "test_tasks": 1, "weight_draws": 5, "fit_steps": 0}
    assert last_report(**values).result.warnings == []
    [warning] = last_report(learning_rate=2, **values).result.warnings
    assert "diverged with seed 0" in warning


def test_a_network_too_large_for_the_memory_is_refused():
    with pytest.raises(InputError, match="Lower hidden"):
        setting(hidden="4096,4096")


WIDE = table((f"<b>{t}", t * k, k % 3 or "", -k) for t in range(4) for k in range(6))
EDGES = {
    "cauchy": {"seeds": 2},
    "sinusoid": {"env": "sinusoid"},
    "least": {"n": 1, "m": 1, "test_tasks": 1, "particles": 1, "steps": 0, "fit_steps": 0},
    "maml alone": {"methods": "maml", "m": 1, "seeds": 2},
    "maml on a table": {"upload": WIDE, "methods": "maml,gohp"},
    "untrained": {"methods": "scratch", "shown_task": 5},
    "one feature": {"upload": SEA, "methods": "pacoh"},
    "two features": {"upload": WIDE, "hyper_prior_weight": 0, "fit_prior_weight": 0},
    "two rows": {"upload": table((t, k * 1e90, k * 1e-90, "") for t in range(3) for k in (0, 1))},
}


@pytest.mark.parametrize("edge", EDGES)
def test_every_panel_draws_and_exports(edge):
    values = TINY | EDGES[edge]
    report, upload = last_report(**values), values.pop("upload", None)
    drawn = [panel() for panel in explained_figures(report, setting(**values)).values()]
    if upload:
        drawn.append(explained_table(read_samples(upload), setting(**values)))
    assert len(drawn) >= 3
    for panel in drawn:
        assert panel.figure.x.range[0] < panel.figure.x.range[1]
        assert "nan" not in panel.takeaway + str(panel.rows)
        assert export(panel.figure, "csv").count(b"\n") > 1
        if edge in ("cauchy", "two features", "two rows"):
            assert export(panel.figure, "svg", "column").startswith(b"<?xml")


def test_table_5_stands_beside_cauchy_alone():
    def rows(**values):
        return explained_figures(last_report(**TINY, **values), setting())["RMSE"]().rows

    assert rows()[0]["Table 5"] == "0.198 ± 0.016"
    assert rows(methods="maml")[0]["Table 5"] == "0.219 ± 0.004"
    assert "Table 5" not in rows(env="sinusoid")[0]
