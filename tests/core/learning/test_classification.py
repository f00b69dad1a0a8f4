"""Algorithm 1's data, certificates, runs and figures."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from metabounds.core import BOUNDS
from metabounds.core.bounds.binary_kl import binary_kl
from metabounds.core.exports import export
from metabounds.core.jobs.reports import reports
from metabounds.core.learning.classification.certificates import (
    ErrorRate,
    error_rate,
    new_task_bound,
)
from metabounds.core.learning.classification.network import Network, Weights
from metabounds.core.learning.classification.tasks import Digits, Tasks
from metabounds.core.readers.images import shipped_pools
from metabounds.core.scenario import Scenario
from metabounds.core.support.errors import InputError
from metabounds.core.topics.classification import experiment
from metabounds.core.topics.classification.parameters import METHODS
from metabounds.core.topics.classification.results import MeanWithMargin
from metabounds.core.topics.classification.tabs import explained_figures

pytestmark = pytest.mark.slow

SHORT = Scenario(
    page="classification", n=5, m=300, hidden=16, steps=150, test_tasks=3, adapt_steps=15,
    error_draws=4000, seed=77, fresh_tasks=3,
)  # fmt: skip
TINY = SHORT.replace(n=2, m=20, side=7, hidden=4, steps=5, test_tasks=2, test_m=20, adapt_steps=2)


def last_report(scenario, pools=None):
    *_, last = reports(experiment.run, scenario, pools and pools.packed())
    return last


def rows_of(scenario, pools=None):
    return {row.method: row for row in last_report(scenario, pools).result.rows}


@pytest.fixture(scope="module")
def short_run():
    return rows_of(SHORT.replace(methods="catoni,kl,scratch,plain,maml"))


def test_meta_learning_beats_none(short_run):
    for id in ("catoni", "kl"):
        assert short_run[id]["test_bound"].mean < short_run["scratch"]["test_bound"].mean / 2
        assert short_run[id]["test_error"].mean < short_run["scratch"]["test_error"].mean / 2
    assert short_run["plain"]["test_error"].mean < 0.35
    assert short_run["maml"]["test_error"].mean < short_run["plain"]["test_error"].mean


def test_each_certificate_lies_above_the_measured_error(short_run):
    for id in ("catoni", "kl", "scratch"):
        for outcome in short_run[id].trials[0].outcomes:
            assert outcome.test_error < outcome.test_bound < 1
    assert math.isnan(short_run["plain"]["test_bound"].mean)


def test_the_meta_bound_is_the_catalogues_at_its_share_of_delta(short_run):
    for id, delta in (("catoni", 0.09), ("kl", 0.09)):
        meta = short_run[id].trials[0].meta
        assert meta.inputs.delta == pytest.approx(delta)
        assert 0 < meta.inputs.train_loss < 0.4  # an error rate, and not the cross-entropy
        assert short_run[id]["meta_bound"].mean == BOUNDS[id].function(meta.inputs).total > 1


def test_the_test_bound_pays_for_its_monte_carlo_step(short_run):
    error = ErrorRate(0.1, 500)
    upper, bound = error.upper(0.01), new_task_bound(error, 3.0, 200, 0.1)
    assert 0.1 < upper < bound
    assert binary_kl(0.1, upper) == pytest.approx(math.log(100) / 500)
    assert binary_kl(upper, bound) == pytest.approx((3 + math.log(2 * 200**0.5 / 0.09)) / 200)
    one = short_run["catoni"].trials[0].outcomes[0]
    assert one.test_bound == new_task_bound(ErrorRate(one.train_error, 4000), one.kl, 200, 0.1)


def test_mistakes_are_independent_and_as_likely_as_with_drawn_weights():
    random, network = np.random.default_rng(0), Network((3, 4, 2))
    mean, image = random.normal(size=(1, network.size)), np.array([1.0, -2.0, 0.5])
    drawn = random.normal(mean, 0.9, (100_000, network.size))
    hidden = np.append(image, 1) @ drawn[:, :16].reshape(-1, 4, 4)
    hidden = np.c_[np.where(hidden > 0, hidden, np.expm1(hidden)), np.ones(len(drawn))]
    chance = np.mean(np.einsum("di,dio->do", hidden, drawn[:, 16:].reshape(-1, 5, 2)).argmax(1))
    # Ten copies of one image: shared draws would make the rate's variance far larger.
    task = Tasks(image[None], np.zeros(1, int), np.arange(3)[None], np.zeros((1, 10), int))
    weights = Weights(mean, np.full_like(mean, 0.81))
    errors = [error_rate(network, weights, task, 95, random) for _ in range(1000)]
    rates = [error.rate for error in errors]
    assert {error.draws for error in errors} == {100}
    assert np.mean(rates) == pytest.approx(chance, abs=0.008)
    assert np.var(rates) == pytest.approx(chance * (1 - chance) / 100, rel=0.2)


def test_the_three_kinds_of_data_are_disjoint():
    pools, setting = shipped_pools(), SHORT.replace(swaps=0, side=28, m=3000, test_m=1000, n=1)
    assert np.bincount(np.concatenate([pool.labels for pool in pools])).tolist() == [500] * 10
    used = (experiment.training_tasks(pools, setting), *experiment.draw_test_tasks(pools, setting))
    seen = [{image.tobytes() for image in tasks[:1].samples()[0][0]} for tasks in used]
    assert [len(images) for images in seen] == [3000, 1000, 1000]
    assert len(set.union(*seen)) == 5000


def test_no_pool_reaches_an_earlier_stage():
    def spoiled(name):
        pool = getattr(shipped_pools(), name)
        pools = replace(shipped_pools(), **{name: Digits(255 - pool.images, pool.labels)})
        return rows_of(TINY.replace(methods="catoni"), pools)["catoni"]

    usual = rows_of(TINY.replace(methods="catoni"))["catoni"]
    other_samples, other_tests = spoiled("adaptation"), spoiled("test")
    assert other_samples["meta_bound"].mean == usual["meta_bound"].mean
    assert other_samples["test_bound"] != usual["test_bound"]
    assert other_tests["test_bound"] == usual["test_bound"]
    assert other_tests["test_error"] != usual["test_error"]
    assert other_tests["meta_certificate"].mean == usual["meta_certificate"].mean
    assert other_samples["meta_certificate"].mean != usual["meta_certificate"].mean
    assert other_tests["holdout_certificate"].mean != usual["holdout_certificate"].mean


def test_a_task_keeps_its_own_swaps():
    pools, setting = shipped_pools(), SHORT.replace(swaps=4, n=3)
    training, (samples, tests) = (
        draw(pools, setting) for draw in (experiment.training_tasks, experiment.draw_test_tasks)
    )
    assert np.array_equal(samples.orders, tests.orders)
    orders = np.concatenate([training.orders, samples.orders])
    assert len(np.unique(orders, axis=0)) == 6
    assert (orders != np.arange(196)).sum(axis=1).tolist() == [2] * 6  # 4 at 28×28 are 1 at 14×14
    images, labels = training.samples()
    assert np.array_equal(images[2], training.pixels[training.rows[2]][:, orders[2]])
    assert np.array_equal(labels, pools.meta_training.labels[training.rows])


def test_a_result_depends_on_its_seed_and_not_on_the_rest_of_the_run():
    def bounds(**changes):
        rows = last_report(TINY.replace(**changes)).result.rows
        return {(row.method, row.swept): row["test_bound"].mean for row in rows}

    first, second, swept = bounds(), bounds(seed=78), bounds(sweep="n=3,2")
    assert first == bounds(methods="scratch,catoni") == bounds(fresh_tasks=0) != second
    assert bounds(seeds=2) == pytest.approx({key: (first[key] + second[key]) / 2 for key in first})
    assert swept["catoni", 3] != swept["catoni", 2] == first["catoni", None]
    assert swept["scratch", 3] == swept["scratch", 2] == first["scratch", None]
    by_swaps = bounds(sweep="swaps=100,900")
    assert by_swaps["scratch", 900] == bounds(swaps=900)["scratch", None] != first["scratch", None]


def test_intervals_are_students():
    values = [0.2, 0.25, 0.4, 0.31]
    found, (low, high) = (
        MeanWithMargin.of(values),
        stats.ttest_1samp(values, 0).confidence_interval(),
    )
    assert (found.mean - found.margin, found.mean + found.margin) == pytest.approx((low, high))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"learning_rate": 1e6}, "diverged"),
        ({"learning_rate": 1e99, "methods": "plain"}, "diverged"),
        ({"m": 3001}, "m must be at most 3,000"),
        ({"sweep": "m=10,5000"}, "m must be at most 3,000"),
        ({"test_m": 1001}, "test_m must be at most 1,000"),
        ({"hidden": "4096,4096"}, "Lower n, hidden"),
        ({"side": 8}, "side must be 7, 14 or 28"),
        ({"methods": ""}, "methods must be any of"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(InputError, match=message):
        last_report(TINY.replace(**changes))


@pytest.mark.parametrize(
    "changes",
    [
        {"methods": list(METHODS)},
        {"methods": "kl,amit_meir,seeger", "n": 1, "m": 1, "test_m": 1, "test_tasks": 1},
        {"methods": "amit_meir,plain", "sweep": "n=1,2", "seeds": 2},
        {"sweep": "swaps=0", "steps": 0, "adapt_steps": 0, "error_draws": 1, "delta": 1e-99},
        {"c1": 1 + 1e-15, "c2": 1 + 1e-15, "log_variance": -14, "kl_weights": "0,1000"},
        {"c1": 1e99, "c2": 1e99, "delta": 1 - 1e-15, "curves_from": "zero"},
        {"methods": "plain", "fresh_tasks": 1},
        {"methods": "maml,kl", "m": 1, "fresh_tasks": 0, "inner_steps": 0},
        {"methods": "maml", "sweep": "m=1,2", "inner_rate": 99},
    ],
)
def test_every_panel_draws_while_a_run_grows_and_when_it_ends(changes):
    scenario = TINY.replace(**changes)
    every = list(reports(experiment.run, scenario))
    assert [report.share for report in every] == sorted(report.share for report in every)
    assert [report.result is None for report in every] == [True] * (len(every) - 1) + [False]
    for report in (every[0], every[len(every) // 2], pickle.loads(pickle.dumps(every[-1]))):
        for draw in explained_figures(report, scenario).values():
            panel = draw()
            assert "nan" not in str([panel.takeaway, panel.notes, panel.rows]).split()
            assert export(panel.figure, "csv")
    assert explained_figures(every[-1], scenario)


def test_the_page_ends_on_the_guarantee_and_draws_each_certificate_beside_its_error():
    scenario = TINY.replace(methods="maml,catoni", fresh_tasks=12)
    report = last_report(scenario)
    tabs, (maml, catoni) = explained_figures(report, scenario), report.result.rows
    assert list(tabs)[-1] == "Guarantee"
    shown = tabs["Guarantee"]()
    limits, errors = (dots.values.tolist() for dots in shown.figure.series)
    pairs = [(row, kind, "test") for row in (maml, catoni) for kind in ("unseen", "holdout")]
    pairs.append((catoni, "meta", "adaptation"))
    assert limits == [row[f"{kind}_certificate"].mean for row, kind, _ in pairs]
    assert errors == [row[f"{pool}_pool_error"].mean for row, _, pool in pairs]
    for limit, text in zip(limits, shown.figure.texts, strict=True):
        assert 0 <= float(text.removeprefix("≤ ")) - limit < 0.001
    assert shown.takeaway.startswith("After the method “First-order MAML” learns from 20 samples")
    assert export(shown.figure, "svg", "column")
    assert any("their K is 0" in note for note in shown.notes)
    lines = {line.id: line for line in tabs["Fresh tasks"]().figure.lines}
    assert len(lines) == 5
    for id, line in lines.items():
        assert (line.x[-1], line.y[-1]) == (12, catoni[id].mean)
    assert lines["holdout_certificate"].y[0] > lines["holdout_certificate"].y[-1]
    assert (
        list(explained_figures(last_report(TINY.replace(fresh_tasks=0)), TINY))[-1] == "Test bound"
    )


def test_the_curves_add_up_and_the_table_names_the_papers_figures():
    report = last_report(TINY)
    above, full = (
        explained_figures(report, TINY.replace(curves_from=start))["Training"]().figure.lines
        for start in ("floor", "zero")
    )
    assert full[0].y == pytest.approx(sum(line.y for line in full[1:]))
    assert np.ptp(full[0].y - above[0].y) < 1e-9 < min(line.y.min() for line in above)
    catoni, scratch = explained_figures(report, TINY)["Test bound"]().rows
    assert (catoni["Paper's test bound"], scratch["Paper's test bound"]) == ("0.093 ± 0.027", "–")
    assert "vacuous" in catoni["Meta bound"]
    other = explained_figures(last_report(TINY.replace(swaps=50)), TINY)["Test bound"]()
    assert "Paper's test bound" not in other.rows[0]
