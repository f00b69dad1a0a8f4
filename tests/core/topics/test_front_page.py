"""What a bare `/` opens on, its experiments, and the words that a newcomer reads there."""

import re

import pytest

from metabounds.core import BOUNDS, figure, table
from metabounds.core.exports import export
from metabounds.core.files.links import address_query, from_address, opening_scenario
from metabounds.core.scenario import Scenario
from metabounds.core.scenario.registry import PROBLEMS
from metabounds.core.topics.lookup import TOPICS, explain
from metabounds.core.topics.model.experiments import experiments
from metabounds.core.topics.text.takeaway import confidence_in_words, curves_takeaway

OPENING = opening_scenario("compare")


def order(scenario):
    row = table(scenario).iloc[0]
    return sorted(scenario.bounds, key=row.get)


def test_the_opening_shows_meta_learning_that_helps_and_bounds_that_say_something():
    row = table(OPENING.replace(yardsticks="alone")).iloc[0]
    assert row["true_loss"] < row["alone_loss"]
    assert len(OPENING.bounds) == 7 and sum(row[id] < 1 for id in OPENING.bounds) >= 5


@pytest.mark.parametrize("step", [-0.02, -0.01, -1e-6, 1e-6, 0.01, 0.02])
def test_the_openings_order_does_not_hang_on_its_alpha(step):
    assert order(OPENING.replace(alpha=OPENING.alpha + step)) == order(OPENING)


@pytest.mark.parametrize("page", TOPICS)
def test_only_a_bare_address_opens_on_other_values_than_the_defaults(page):
    defaults, opening = Scenario(page=page), opening_scenario(page)
    assert from_address(page, {}) == from_address(page, {"utm_source": "mail"}) == (opening, [])
    assert from_address(page, {"title": "A"}) == (defaults.replace(title="A"), [])
    assert len(address_query(defaults)) == (opening != defaults)
    for scenario in (defaults, opening):
        assert from_address(page, address_query(scenario)) == (scenario, [])


@pytest.mark.parametrize("problem", PROBLEMS)
def test_each_experiment_changes_the_setting_and_then_offers_its_opposite(problem):
    start = Scenario(problem=problem)
    assert len(experiments(start)) >= 3
    for id, experiment in experiments(start).items():
        after = start.replace(**experiment.values)
        opposite = experiments(after)[id]
        assert start != after != after.replace(**opposite.values)
        assert opposite.label != experiment.label


def test_less_alike_tasks_end_the_help():
    assert "Meta-learning helps" in curves_takeaway(OPENING)
    apart = OPENING.replace(**experiments(OPENING)["spread"].values)
    assert "Meta-learning does not help" in curves_takeaway(apart)


@pytest.mark.parametrize(
    "values, words",
    [
        ({}, "the closest bound, ITMI, promises a loss of at most 0.323 on"),
        ({"bounds": "pentina"}, "even the closest bound, Pentina, says nothing at"),
        ({"bounds": ""}, "no bound is switched on"),
        ({"bounds": "amit_meir", "n": 1}, "With 1 task of 15 samples"),
        ({"bounds": "kl", "kl_env": 0}, "but a KL value set by hand gives no guarantee"),
        ({"bounds": "kl,mi", "kl_env": 0, "kl_task": 0}, "; kl is lower, at"),
        ({"own_bound": "train_loss", "bounds": "mi,own_bound"}, "is below the true loss"),
    ],
)
def test_the_takeaway_has_two_sentences_and_keeps_a_caveat_that_matters(values, words):
    takeaway = curves_takeaway(OPENING.replace(**values))
    assert words in takeaway
    assert len(re.findall(r"\.(?: |$)", takeaway)) == 2


@pytest.mark.parametrize(
    "delta, words",
    [(0.05, "95% confidence"), (1e-6, "99.9999% confidence"), (1e-9, "probability 1 − 10⁻⁹")],
)
def test_a_confidence_is_never_rounded_up_to_certainty(delta, words):
    assert confidence_in_words(delta) == words


def test_a_promise_is_rounded_up():
    scenario = Scenario(bounds="itmi")
    assert 0.238 < table(scenario)["itmi"][0] < 0.2385
    assert "at most 0.239 " in curves_takeaway(scenario)


def test_what_stands_behind_why_reaches_the_caption():
    notes, caption = explain(OPENING).notes, export(OPENING, "txt").decode()
    assert any("Pentina are vacuous" in note for note in notes)
    assert all(note in caption for note in notes)


def test_every_bound_explains_its_name():
    about = {entry.id: entry.about for entry in figure(OPENING).legend}
    for id, bound in BOUNDS.items():
        assert bound.full_name and bound.idea
        assert about[id][:2] == (bound.full_name, bound.idea)
        assert bound.guarantee.value in about[id][2]


def test_the_training_loss_is_drawn_and_its_column_follows_the_released_ones():
    scenario = Scenario(m=3, bounds="kl", points=3, ghosts="m=4")
    line = next(line for line in figure(scenario).lines if line.id == "train_loss")
    assert line.y[line.x == scenario.n] == pytest.approx(table(scenario)["train_loss"][0])
    header = export(scenario, "csv").decode().partition("\n")[0]
    assert header == "n,true_loss,kl,ghost1_true_loss,ghost1_kl,train_loss,ghost1_train_loss"
