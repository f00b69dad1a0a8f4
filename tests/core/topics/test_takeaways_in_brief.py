"""The line under a figure is short, and keeps the caveats that change its conclusion."""

import re

import pytest
from run_figures import CLASSIFIER, REGRESSION, last_report

from metabounds.core.exports import export
from metabounds.core.readers.graphs import read_graph_file
from metabounds.core.scenario import Scenario
from metabounds.core.topics.classification import experiment, tabs
from metabounds.core.topics.dependence.user_graph import explained_graph
from metabounds.core.topics.lookup import TOPICS, explain, introduction_of
from metabounds.core.topics.regression import run as regression

PAGES = ("gibbs", "supersample", "dependence", "classification", "regression")
ERRATA = re.compile(r"slides|Section V|Eq\. 15|Definition 3\.5")


def sentences(text):
    return len(re.findall(r"\.(?: |$)", text))


@pytest.mark.parametrize("page, id", [(page, id) for page in PAGES for id in TOPICS[page].figures])
def test_a_first_screen_is_introduced_and_its_notes_reach_the_caption(page, id):
    scenario = Scenario(page=page, figure=id)
    shown, caption = explain(scenario), export(scenario, "txt").decode()
    assert introduction_of(scenario)
    assert 1 <= sentences(shown.takeaway) <= 2
    assert not ERRATA.search(f"{shown.takeaway} {shown.figure.note}")
    assert all(note in caption for note in shown.notes)


@pytest.mark.parametrize(
    "run, figures, scenario",
    [
        (experiment.run, tabs.explained_figures, CLASSIFIER.replace(swaps=100)),
        (regression.run, regression.explained_figures, REGRESSION),
    ],
)
def test_every_tab_of_a_run_has_at_most_two_sentences(run, figures, scenario):
    for name, draw in figures(last_report(run, scenario), scenario).items():
        assert 1 <= sentences(draw().takeaway) <= 2, name


def test_the_gibbs_line_says_when_its_bound_fails_or_says_nothing():
    def takeaway(**values):
        return explain(Scenario(page="gibbs", **values)).takeaway

    assert "below the true loss" in takeaway(counts=[0] * 200, m=10)
    assert "says nothing" in takeaway(n=2)
    assert not re.search("below the true loss|says nothing", takeaway())


def test_a_graph_s_line_says_when_it_rests_on_separate_samples():
    graph = read_graph_file(b"a b\nb c").graph
    for separate in (False, True):
        shown = explained_graph(graph, Scenario(page="dependence"), separate)
        assert ("if no two tasks share a sample" in shown.takeaway) == separate
