"""The meta-supersample, its observer and Propositions 1 and 2, against sums over raw bits."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from oracles import RawBits

from metabounds.core import InputError, figure
from metabounds.core.exports import export
from metabounds.core.problems.bernoulli.environment import Environment, truth
from metabounds.core.problems.bernoulli.information import Point, selection_leak
from metabounds.core.problems.bernoulli.propositions import proposition_1, proposition_2
from metabounds.core.problems.bernoulli.selections import Observer, Selected, draw_supersample
from metabounds.core.scenario import Scenario
from metabounds.core.topics.lookup import TOPICS, view_of
from metabounds.core.topics.supersample.information import terms
from metabounds.core.topics.supersample.setting import flipped, selected_in

PROBS, MEANS = [0.3, 0.7], [0.2, 0.9]
TWO_TASKS = Environment.of(PROBS, MEANS)
LAMBDAS = np.array([-3.0, -0.5, 0.0, 1.0, 4.0])


def every_selection(n, m):
    return list(product(product((0, 1), repeat=n), product(product((0, 1), repeat=m), repeat=n)))


def picked(rows, r, s, other_task=0, other_samples=0):
    n, m = len(s), len(s[0])
    return [
        [rows[i + n * (r[i] ^ other_task)][j + m * (s[i][j] ^ other_samples)] for j in range(m)]
        for i in range(n)
    ]


def raw_outcomes(n, m, alpha):
    """For each proposition, (chance, Δ, ı) for every meta-supersample and selection."""
    raw, selections = RawBits(PROBS, MEANS, n, m, alpha), every_selection(n, m)
    first, second = [], []
    for rows, chance in raw.sets(2 * n, 2 * m):
        us = [raw.meta_learner(picked(rows, r, s)) for r, s in selections]
        ws = [
            raw.base_learner(picked(rows, r, s, 1)[0], u)
            for (r, s), u in zip(selections, us, strict=True)
        ]
        given_r = Counter((r[0], w) for (r, _), w in zip(selections, ws, strict=True))
        given_s = Counter((r[0], s[0], w) for (r, s), w in zip(selections, ws, strict=True))
        share = chance / len(selections)
        for (r, s), u, w in zip(selections, us, ws, strict=True):
            seen, unseen = (picked(rows, r, s, 1, side) for side in (0, 1))
            gap = sum((float(w) - z) ** 2 for z in unseen[0])
            gap -= sum((float(w) - z) ** 2 for z in seen[0])
            ratio = 2**m * given_s[r[0], s[0], w] / given_r[r[0], w]
            first.append((share, gap / m, math.log(ratio)))
            gap = sum(raw.own_loss(bits, u) for bits in unseen)
            gap -= sum(raw.own_loss(bits, u) for bits in picked(rows, r, s))
            second.append((share, gap / n, math.log(len(us) / us.count(u))))
    return np.array(first).T, np.array(second).T


@pytest.mark.parametrize(
    ("n", "m", "alpha"), [(2, 1, 0), (2, 1, 0.5), (2, 1, 1), (2, 1, 0.2), (1, 2, 0.5), (1, 1, 0.3)]
)
def test_both_propositions_against_raw_bits(n, m, alpha):
    point = Point(TWO_TASKS, n, m, alpha)
    found = proposition_1(point), proposition_2(point)
    for one, size, (chances, gaps, densities) in zip(
        found, (m, n), raw_outcomes(n, m, alpha), strict=True
    ):
        exponents = np.outer(LAMBDAS, gaps) - LAMBDAS[:, None] ** 2 / (2 * size) - densities
        assert one.expectation(LAMBDAS) == pytest.approx(np.exp(exponents) @ chances, rel=1e-11)
        assert one.after_jensen(LAMBDAS) == pytest.approx(np.exp(exponents @ chances), rel=1e-11)
        assert one.information == pytest.approx(chances @ densities, abs=1e-12)


@pytest.mark.parametrize(("n", "m"), [(1, 1), (2, 1), (2, 2), (3, 3), (5, 2), (1, 5)])
@pytest.mark.parametrize("alpha", [0, 0.5, 0.37, 1])
@pytest.mark.parametrize("environment", [TWO_TASKS, Environment.of([1, 1], [0, 1])])
def test_both_propositions_hold_and_their_means_are_the_true_gaps(n, m, alpha, environment):
    point, gaps = Point(environment, n, m, alpha), truth(environment, n, m, alpha)
    lambdas = np.linspace(-30, 30, 121)
    for one, gap in ((proposition_1(point), gaps.task), (proposition_2(point), gaps.environment)):
        assert one.mean_gap == pytest.approx(gap, abs=1e-13)
        assert one.expectation(lambdas).max() - 1e-5 <= one.peak <= 1 + 1e-12
        assert np.all(one.after_jensen(lambdas) <= one.expectation(lambdas) * (1 + 1e-12))
        assert gap <= one.gap_bound


def test_the_two_forms_of_the_task_term_differ():
    point = Point(TWO_TASKS, 2, 1, 0.5)
    assert proposition_1(point).information == pytest.approx(0.235, abs=5e-4)
    assert selection_leak(point) == pytest.approx(0.125, abs=5e-4)


def test_the_default_selections_are_those_of_fig_1():
    default = selected_in(Scenario(page="supersample"))
    labelled = Selected(10 * np.arange(1, 5)[:, None] + np.arange(1, 5), default.r, default.s)
    assert labelled.training_set.tolist() == [[11, 14], [43, 44]]
    assert labelled.samples[labelled.picked].tolist() == [11, 14, 23, 24, 31, 34, 43, 44]


def test_a_flip_changes_one_selection_and_no_sample():
    scenario = Scenario(page="supersample", n=3)
    before, after = selected_in(scenario), selected_in(scenario.replace(**flipped(scenario, 2, 1)))
    assert np.argwhere(before.s != after.s).tolist() == [[2, 0]]
    assert np.array_equal(before.r, after.r)
    assert np.array_equal(before.samples, after.samples)


@pytest.mark.parametrize(("n", "m", "seed"), [(1, 1, 0), (2, 2, 7), (3, 2, 1), (2, 3, 2)])
def test_the_observer_against_every_selection(n, m, seed):
    rows, by_total = draw_supersample(TWO_TASKS, n, m, seed), defaultdict(list)
    for r, s in every_selection(n, m):
        by_total[np.sum(picked(rows, r, s))].append((r, s))
    places, gains = np.arange(rows.size).reshape(rows.shape), []
    for total, fitting in by_total.items():
        selected = Selected(rows, *map(np.array, fitting[0]))
        seen = Observer(selected)
        assert selected.u == float(Fraction(total, n * m))
        listed = [(tuple(one.r), tuple(map(tuple, one.s))) for one in seen.selections()]
        assert sorted(listed) == sorted(fitting)
        used = np.bincount(np.ravel([picked(places, *one) for one in fitting]), minlength=rows.size)
        assert seen.training_chances.ravel() == pytest.approx(used / len(fitting))
        gains += [seen.learned] * len(fitting)
    assert seen.information == pytest.approx(np.mean(gains))
    assert max(gains) <= n * (m + 1) * math.log(2)


def test_the_observer_gains_cmi_on_average():
    draws = [draw_supersample(TWO_TASKS, 2, 2, seed) for seed in range(1500)]
    r, s = np.zeros(2, int), np.zeros((2, 2), int)
    gains = [Observer(Selected(rows, r, s)).information for rows in draws]
    exact = proposition_2(Point(TWO_TASKS, 2, 2, 0.5)).information
    assert np.mean(gains) == pytest.approx(exact, abs=3 * np.std(gains) / 1500**0.5)


def test_the_bars_against_raw_bits():
    found = terms(Scenario(page="supersample", probs=PROBS, means=MEANS, n=2, m=1))
    raw = RawBits(PROBS, MEANS, 2, 1, 0.5)
    across, per_task = raw.mi_terms()
    expected = [raw.cmi_environment(), across, raw.cmi_task(), np.dot(PROBS, per_task)]
    assert [term.nats for term in found.values()][1:] == pytest.approx(expected)
    assert [term.bits for term in found.values()] == [4, 4, 0, 1, 0]


def test_the_enumeration_states_its_limit():
    with pytest.raises(InputError, match="n·m must be at most 10 for that figure, not 12"):
        Scenario(page="supersample", figure="inequalities", n=3, m=4)


@pytest.mark.slow
@pytest.mark.parametrize("id", TOPICS["supersample"].figures)
@pytest.mark.parametrize(
    "values", [{"n": 1, "m": 1, "probs": 1, "means": 0}, {"n": 5, "alpha": 1, "task_picks": 1}]
)
def test_every_figure_exports(id, values):
    scenario = Scenario(page="supersample", figure=id, **values)
    assert np.isfinite(figure(scenario).x.range).all()
    assert "nan" not in view_of(scenario).takeaway(scenario)
    assert export(scenario, "csv").count(b"\n") > 4
    assert export(scenario, "pdf", "column").startswith(b"%PDF")
