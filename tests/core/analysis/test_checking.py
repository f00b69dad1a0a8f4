"""The search breaks false bounds, shows where, and accuses no true one."""

import csv
import io
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from scipy import stats

from metabounds.core import BOUNDS, InputError, add_bound, add_problem, check, table
from metabounds.core.analysis.checking.finding import Failures
from metabounds.core.analysis.checking.search import Search
from metabounds.core.analysis.coverage import Rate, coverage
from metabounds.core.bounds import catalogue
from metabounds.core.bounds.quantities import Parts
from metabounds.core.cli import main
from metabounds.core.files.links import from_query
from metabounds.core.scenario import Scenario

# One training task, which is the rare one in a tenth of the sets. The learner's true loss is then
# 0.9, and otherwise 0.1.
RARE = {"probs": [0.9, 0.1], "means": [0, 1], "n": 1, "m": 1, "alpha": 0, "prior": "uniform"}


def opened(link):
    parts = urlsplit(link)
    scenario, refusals = from_query(Scenario(page=parts.path), dict(parse_qsl(parts.query)))
    assert not refusals
    return scenario


def test_the_link_shows_the_very_failures_that_were_counted():
    found = check("own_bound", own_bound="train_loss + 0.02")
    shown = opened(found.link)
    assert shown == found.scenario
    assert set(shown.changes()) == {"page", "own_bound", "bounds", "n"}  # one choice breaks it
    draws = coverage(shown).draws
    failures = np.sum(draws.true_loss > draws.train_loss + 0.02)
    assert failures > 1000
    assert f"fails on {failures:,} of 10,000" in str(found)


def test_a_bound_on_average_is_compared_exactly():
    """Here the true gap is 2αv/m = 0.05, and nothing else."""
    held = {"probs": [1], "means": [0.5], "n": 3, "m": 10, "alpha": 1, "own_guarantee": "average"}
    assert not check("own_bound", own_bound="train_loss + 0.05", **held).broken
    found = check("own_bound", own_bound="train_loss + 0.049999", **held)
    row = table(opened(found.link)).iloc[0]
    assert row.true_loss - row.own_bound == pytest.approx(1e-6)


@pytest.mark.parametrize(("delta", "broken"), [(0.1, False), (0.097, False), (0.07, True)])
def test_only_a_rate_significantly_above_delta_counts(delta, broken):
    for seed in range(10):
        found = check("own_bound", own_bound="0.5", delta=delta, seed=seed, **RARE)
        assert found.broken <= broken
        if found.broken:
            return
    assert not broken


def test_the_p_value_is_the_binomial_tail():
    for failures in (0, 500, 650):
        expected = stats.binomtest(failures, 10_000, 0.05, alternative="greater").pvalue
        assert Failures(Rate(failures, 10_000), 0.05).p_value == pytest.approx(expected, rel=1e-9)


def test_a_bound_like_kl_is_held_to_its_delta(scratch_registry):
    def half(x):
        return Parts.whole(x.train_loss, np.full(x.n.shape, 0.5))

    catalogue.enter(replace(BOUNDS["kl"], id="half", function=half))
    assert check("half", delta=0.05, **RARE).row()["allowed_rate"] == 0.05
    assert not check("half", delta=0.1, **RARE).broken


def test_information_terms_claimed_with_a_delta_are_tested_on_each_draw():
    formula = "train_loss + sqrt(mi_env / (2 * n)) + sqrt(mi_task / (2 * m))"
    assert check("own_bound", own_bound=formula, **RARE).broken
    assert not check("own_bound", own_bound=formula, own_guarantee="average", **RARE).broken


def test_the_scenarios_own_setting_is_tried():
    own = Scenario(page="coverage", own_bound="(n - 77)^2", bounds="own_bound", n=77)
    own = own.replace(problem="rules")
    search = Search(own, {"problem": "rules", "m": 1, "families": 1, "rules": 100, "flaw": 0.05})
    list(search.steps())
    assert search.findings()[0].scenario.n == 77


def test_running_out_of_time_is_said():
    found = check("kl", seconds=1e-9, n=3)
    assert not found.broken
    assert "settings for lack of time" in str(found)


def test_a_failing_function_is_named(scratch_registry):
    add_bound("faulty", lambda x: 1 / 0)
    with pytest.raises(InputError, match="faulty raised ZeroDivisionError"):
        check("faulty", n=2, m=2, flaw=0.5)


def test_a_setting_at_which_a_function_fails_is_left_out(scratch_registry, capsys):
    def edge(rng, n, m, risk):
        if risk > 0.9:
            raise RuntimeError("diverged")
        return 0, risk, 0, 0

    add_problem("edge", edge, "Edge", {"risk": (0.2, 0, 1)})
    add_bound("bad", lambda x: np.where(x.n == 10, 0, 1))
    add_bound("picky", lambda x: 1 / int(3 not in x.n))
    assert main(["check", "--problem", "edge", "--m", "2"]) == 1
    bad, picky = capsys.readouterr().err.splitlines()[-2:]
    assert "is broken in the simulated problem “Edge”, at n = 10" in bad
    assert "Nothing broke picky" in picky
    assert "An error stopped 6 settings. The first error was:" in picky


def test_the_command(scratch_registry, capsys):
    add_bound("no_kl", lambda x: (np.sqrt(np.log(2 / x.delta) / (2 * x.n)), 0))
    assert main(["check", "--bounds", "no_kl", "itmi", "--n", "1000", "--m", "2"]) == 1
    out, err = capsys.readouterr()
    [row] = csv.DictReader(io.StringIO(out))
    assert (row["bound"], row["n"], row["m"]) == ("no_kl", "1000", "2")
    assert int(row["failures"]) > 0.07 * int(row["draws"])
    assert opened(row["link"]).problem == row["problem"]
    assert "Nothing broke ITMI with n = 1000 and m = 2" in err

    assert main(["check", "--bounds", "kl,mi", "--flaw", "0.5", "--n", "3", "--m", "2"]) == 0
    out, err = capsys.readouterr()
    assert not out
    assert "rule-finding problem. Finding no counterexample is no proof." in err
    assert "Bernoulli" not in err

    for words in (["--bounds", "cmi", "--problem", "rules"], ["--bounds", "own_bound"]):
        assert main(["check", *words]) == 2
    assert main(["check", "--bounds", "kl", "--seconds", "0"]) == 2
