"""One task, Lemma 2.1 and the Gaussian KLs."""

import csv
import math
import re
from itertools import product

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from metabounds.core import InputError, figure
from metabounds.core.bounds import single_task
from metabounds.core.bounds.gaussians import factorised_kl, isotropic_kl
from metabounds.core.bounds.single_task import Average
from metabounds.core.cli import main
from metabounds.core.exports import export
from metabounds.core.scenario import Scenario
from metabounds.core.topics.formulas.gaussians import calculated_kl
from metabounds.core.topics.formulas.parameters import CHAPTERS
from metabounds.core.topics.lookup import view_of


def page(**values):
    return Scenario(page="formulas", **values)


def test_the_command_prints_the_theorem_as_the_slides_write_it(capsys):
    flags = "--train-loss 0.2 --kl 3 --m 50 --delta 0.01 --c 1.5"
    assert main(["single", *flags.split()]) == 0
    [row] = csv.DictReader(capsys.readouterr().out.splitlines())
    budget, lambda_ = (3 + math.log(2 * math.sqrt(50) / 0.01)) / 50, 50 * math.log(1.5)
    root = optimize.brentq(
        lambda q: special.rel_entr([0.2, 0.8], [q, 1 - q]).sum() - budget, 0.2, 0.99, xtol=1e-15
    )
    catoni = (lambda_ * 0.2 + 3 + math.log(1 / 0.01)) / (50 * (1 - math.exp(-lambda_ / 50)))
    assert float(row["kl_inverted"]) == pytest.approx(root, rel=1e-12)
    assert float(row["catoni"]) == pytest.approx(catoni, rel=1e-12)


@pytest.mark.parametrize("flag, value", [("c", "1"), ("kl", "-1"), ("m", "0"), ("delta", "1")])
def test_the_command_names_a_bad_flag(capsys, flag, value):
    assert main(["single", f"--{flag}", value]) == 2
    assert capsys.readouterr().err.startswith(f"metabounds: {flag} must be")


def test_formula_does_not_take_one_tasks_kl():
    assert main(["formula", "--kl", "3"]) == 2


def test_both_bounds_fail_less_often_than_delta():
    m, delta = 30, 0.2
    ones = np.arange(m + 1)
    for bound in (
        single_task.kl_inverted(ones / m, 0, m, delta),
        single_task.catoni(ones / m, 0, m, delta, 2),
    ):
        chances = [stats.binom.pmf(ones, m, p) @ (bound < p) for p in np.linspace(0, 1, 101)]
        assert 0 < max(chances) <= delta


def test_the_envelope_is_the_lowest_of_catonis_lines():
    loss = np.array([0.001, 0.1, 0.9])
    lines = single_task.catoni(loss, 5, 100, 0.05, 1 + np.geomspace(0.01, 1000, 20_001)[:, None])
    assert single_task.best_catoni(loss, 5, 100, 0.05)[0] == pytest.approx(lines.min(0), rel=1e-7)
    drawn = {line.id: line.y for line in figure(page(figure="envelope")).lines}
    excesses = [y / drawn["envelope"] for id, y in drawn.items() if id.startswith("catoni")]
    assert len(excesses) >= 4
    assert all(1 - 1e-12 <= ratio.min() < 1.001 for ratio in excesses)


def test_the_law_of_an_average_against_every_outcome():
    means = np.repeat([0.15, 0.3, 0.45], 2)
    expected = np.zeros(7)
    for coins in product([0, 1], repeat=6):
        expected[sum(coins)] += np.prod(np.where(coins, means, 1 - means))
    assert Average.of(3, 0.3, coins=2, spread=0.5).masses == pytest.approx(expected)
    assert Average.of(5, 0.3).mean_of("square") == pytest.approx(0.3 * 0.7 / 5)


@pytest.mark.parametrize("function", ["square", "excess", "moment", "root"])
def test_lemma_2_1_holds_and_is_reversed_for_a_concave_function(function):
    for count, p, coins, spread in product([1, 2, 50], [0.01, 0.3, 0.99], [1, 10], [0, 1]):
        own, bernoulli = Average.of(count, p, coins, spread), Average.of(count, p)
        assert own.masses @ own.values == pytest.approx(p)
        ratio = own.mean_of(function) / bernoulli.mean_of(function)
        assert ratio >= 1 - 1e-12 if function == "root" else ratio <= 1 + 1e-12
        assert bernoulli.mean_of("moment") <= 2 * math.sqrt(count) * (1 + 1e-12)


def integrated(q, p):
    """KL(q ‖ p) in the plane, by Simpson's rule."""
    x = np.linspace(-12, 12, 801)
    points = np.dstack(np.meshgrid(x, x))
    values = q.pdf(points) * (q.logpdf(points) - p.logpdf(points))
    return integrate.simpson(integrate.simpson(values, x=x), x=x)


def test_the_gaussian_kls_against_numerical_integration():
    normal = stats.multivariate_normal
    expected = integrated(normal([0.6, -0.8], 0.5**2), normal([0, 0], 1.7**2))
    assert isotropic_kl(1, 2, 0.5, 1.7) == pytest.approx(expected, rel=1e-9)
    given = {"gauss_d": 2, "gauss_norm": 1, "gauss_kappa_q": 0.5, "gauss_kappa_p": 1.7}
    assert expected <= calculated_kl(page(figure="isotropic", **given)) < expected * (1 + 1e-5)
    expected = integrated(normal([1, -2], [0.4**2, 1.1**2]), normal([0.5, 1], [2**2, 0.7**2]))
    assert factorised_kl([1, -2], [0.4, 1.1], [0.5, 1], [2, 0.7]) == pytest.approx(expected, 1e-9)
    given = {"q_means": "1,-2", "q_stds": "0.4,1.1", "p_means": "0.5,1", "p_stds": "2,0.7"}
    assert expected <= calculated_kl(page(figure="factorised", **given)) < expected * (1 + 1e-5)


def test_the_slides_formulas_are_exported_as_printed():
    chart = figure(page(figure="isotropic", gauss_norm=3, gauss_kappa_p=2))
    width, printed = chart.data["gauss_kappa_q"], chart.data["on_slides"]
    assert printed == pytest.approx((9 + width**2) / 8 + np.log(2 / width) - 0.5)
    same = figure(page(figure="factorised", q_means=[0] * 20, q_stds=1))
    assert (same.totals[-1], sum(same.data["on_slides"])) == ("0", 10)


def test_lists_of_different_lengths_are_refused():
    with pytest.raises(InputError, match="q_means has 2 and q_stds has 4"):
        page(q_means="1,2")


@pytest.mark.slow
@pytest.mark.parametrize("id", [id for chapter in CHAPTERS for id in chapter.figures])
def test_every_figure_at_the_ends_of_its_ranges(id):
    for values in (
        {"train_loss": 0, "kl": 0, "m": 10**9, "delta": 1 - 1e-16, "c": 1 + 1e-15}
        | {"lemma_count": 1, "lemma_steps": 1, "gauss_norm": 0, "gauss_kappa_q": 1}
        | {"q_means": 0, "q_stds": 1},
        {"train_loss": 1, "kl": 1e99, "m": 1, "delta": 5e-324, "c": 1e99}
        | {"lemma_count": 50, "lemma_steps": 10, "lemma_mean": 0.01, "convex": "moment"}
        | {"gauss_d": 10**9, "gauss_norm": 1e12, "gauss_kappa_q": 1e12, "gauss_kappa_p": 1e-12}
        | {"q_means": [-1e12] * 1000, "q_stds": 1e12, "p_stds": 1e-12},
        {"train_loss": 0.5, "kl": 0, "m": 10**9, "delta": 1 - 1e-16, "convex": "excess"},
    ):
        scenario = page(figure=id, **values)
        view = view_of(scenario)
        texts = [
            view.takeaway(scenario),
            str(view.rows(scenario)),
            export(scenario, "txt").decode(),
        ]
        assert not re.search(r"\bnan\b|–", " ".join(texts))
        assert export(scenario, "svg").startswith(b"<")
