"""What the training pages say of a run."""

from dataclasses import replace

import pytest
from run_figures import CLASSIFIER, REGRESSION, explained, last_report

from metabounds.core.exports import export
from metabounds.core.topics.classification import experiment, table
from metabounds.core.topics.classification.results import PoolSummary
from metabounds.core.topics.classification.tabs import explained_figures
from metabounds.core.topics.classification.words import at_most, what_is_covered
from metabounds.core.topics.regression import run as regression

pytestmark = pytest.mark.slow


@pytest.fixture
def measured():
    return last_report(experiment.run, CLASSIFIER.replace(swaps=100)).result


def test_a_guarantee_leads_with_unseen_images_and_says_what_the_others_cover(measured):
    shown, limit = explained("guarantee"), at_most(measured.rows[0]["unseen_certificate"].mean)
    assert f"on unseen images, averaged over such tasks, is at most {limit}." in shown.takeaway
    assert "δ = 0.1" in shown.takeaway
    assert shown.figure.rows[0].endswith("unseen images")
    caption = export(shown, "txt").decode()
    assert shown.takeaway in caption
    for pool in ("test", "adaptation"):
        assert f"covers only the {pool} pool's 1,000 MNIST images" in caption
    others = " ".join(what_is_covered(replace(measured, pools=PoolSummary(51, 50, False))))
    assert "pool's 51 images" in others and "MNIST" not in others


@pytest.mark.parametrize("changes", [{"swaps": 100}, {"methods": "kl,amit_meir", "sweep": "n=2,3"}])
def test_every_exported_certificate_names_its_pool(changes):
    scenario = CLASSIFIER.replace(**changes)
    tabs = explained_figures(last_report(experiment.run, scenario), scenario)
    assert list(tabs)[-1] == ("Unseen-image certificate" if scenario.sweep else "Guarantee")
    for name in tabs.keys() - {"Training", "Test error"}:
        assert "pool" in export(tabs[name](), "txt").decode(), name


def test_no_test_bound_is_promised_where_there_is_none(measured):
    rows = tuple(row for row in measured.rows if row.method in ("maml", "plain"))
    assert "fails with" in " ".join(table.new_task_bounds(measured).notes)
    assert "fails with" not in " ".join(table.new_task_bounds(replace(measured, rows=rows)).notes)


def test_the_words_under_the_rmse_name_every_method():
    scenario = REGRESSION.replace(methods="gohp,maml")
    shown = regression.explained_figures(last_report(regression.run, scenario), scenario)["RMSE"]()
    text = " ".join([shown.takeaway, *shown.notes])
    assert all(row["Method"] in text and row["RMSE"] in text for row in shown.rows)
