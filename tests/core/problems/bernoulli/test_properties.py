"""Seeded scenarios from all over the range, with the edges made likely."""

import json

import numpy as np
import pytest
from support import ALL_BOUNDS

from metabounds.core import figure
from metabounds.core.analysis.evaluation import evaluate
from metabounds.core.analysis.ranking import ranked_rows
from metabounds.core.figures.screen.browser import chart_payload
from metabounds.core.files.links import from_query, to_query
from metabounds.core.files.scenario_file import scenario_json, scenario_values
from metabounds.core.scenario import Scenario
from metabounds.core.topics.text import notes
from metabounds.core.topics.text.takeaway import curves_takeaway


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def shared(rng):
    return {
        "delta": rng.choice([1e-300, 1 - 1e-12, log_uniform(rng, 1e-12, 1)], p=[0.1, 0.1, 0.8]),
        "c1": 1 + log_uniform(rng, 1e-9, 1e6),
        "c2": 1 + log_uniform(rng, 1e-9, 1e6),
        "show": str(rng.choice(["loss", "gap"])),
        "xscale": str(rng.choice(["auto", "log", "linear"])),
        "yscale": str(rng.choice(["auto", "linear"])),
    }


def with_environment(seed):
    rng = np.random.default_rng(seed)
    tasks = rng.integers(1, 6)
    edges = [0, 1, 1e-7, 1 - 1e-4]
    n = round(log_uniform(rng, 1, 10_000))
    return Scenario(
        probs=[log_uniform(rng, 1e-6, 1) for _ in range(tasks)],
        means=[rng.choice(edges) if rng.random() < 0.4 else rng.random() for _ in range(tasks)],
        n=n,
        m=round(log_uniform(rng, 1, min(1000, 100_000 / n))),
        alpha=rng.choice([0, 1, 0.5, round(rng.random(), 2), rng.random()]),
        prior=str(rng.choice(["uniform", "learned", "oracle"])),
        concentration=log_uniform(rng, 1e-6, 1e12),
        bounds=ALL_BOUNDS,
        sweep=str(rng.choice(["delta", "c1", "kl_task", "n=1,2", "m=1,2"])),
        **shared(rng),
    )


def on_free_numbers(seed):
    rng = np.random.default_rng(seed)
    n, m = (round(log_uniform(rng, 1, 1e9)) for _ in "nm")
    return Scenario(
        page="formulas",
        n=n,
        m=m,
        train_loss=rng.choice([0, 1, 1e-300, log_uniform(rng, 1e-9, 1)]),
        kl_env=rng.choice([0, 1e99, log_uniform(rng, 1e-3, 1e6)], p=[0.2, 0.1, 0.7]),
        kl_task=rng.choice([0, log_uniform(rng, 1e-3, 1e6)]),
        chi_tasks=log_uniform(rng, 1, n),
        chi_samples=log_uniform(rng, 1, n * m),
        sweep=str(rng.choice(Scenario(page="formulas").sliders)),
        **shared(rng),
    )


ENVIRONMENTS = [with_environment(seed) for seed in range(80)]
EVERY = ENVIRONMENTS + [on_free_numbers(seed) for seed in range(60)]


@pytest.mark.parametrize("scenario", EVERY)
def test_parts_are_finite_and_add_up(scenario):
    for id, parts in evaluate(scenario).bounds.items():
        pieces = np.ravel([parts.train_loss, parts.environment, parts.task])
        needs_two = {"amit_meir": "nm", "holdout_kl": "m", "holdout_variance": "m"}
        if any(scenario[size] == 1 for size in needs_two.get(id, "")):
            assert np.isnan(parts.total)
            continue
        assert np.all(np.isfinite(pieces) & (pieces >= 0)), id
        assert parts.total[0] == pytest.approx(pieces.sum(), rel=1e-14), id


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ENVIRONMENTS)
def test_no_bound_is_below_the_truth(scenario):
    results = evaluate(scenario)
    for id, parts in results.bounds.items():
        assert not parts.total < results.truth.total - 1e-12, id
    assert results.bounds["itmi"].total <= results.bounds["mi"].total + 1e-7
    assert results.bounds["cmi"].standard_error <= 0.005 * results.bounds["cmi"].gap


@pytest.mark.parametrize("scenario", EVERY)
def test_no_constants_beat_the_tuned_ones(scenario):
    bounds = evaluate(scenario).bounds
    tuned = bounds["catoni_tuned"]
    assert tuned.total <= bounds["catoni"].total * (1 + 1e-12)
    best = {name: min(tuned.intermediates[f"best_{name}"][0], 1e100) for name in ("c1", "c2")}
    assert evaluate(scenario, **best).bounds["catoni"].total == pytest.approx(tuned.total, rel=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", EVERY[::2])
def test_every_view_can_be_drawn(scenario):
    for id in scenario.options("figure"):
        json.dumps(chart_payload(figure(scenario.replace(figure=id))), allow_nan=False)
    texts = [curves_takeaway(scenario), *notes.curve_notes(scenario, figure(scenario))]
    assert "nan" not in f"{texts} {ranked_rows(scenario)}"


@pytest.mark.parametrize("scenario", EVERY[::4])
def test_a_scenario_survives_a_link_and_a_file(scenario):
    assert from_query(Scenario(page=scenario.page), to_query(scenario)) == (scenario, [])
    assert Scenario(**scenario_values(scenario_json(scenario).encode())) == scenario
