"""The explained figures with a table that come from a run or an upload, made small and once."""

from dataclasses import replace
from functools import cache

from support import read_tasks

from metabounds.core.jobs.reports import reports
from metabounds.core.readers.graphs import read_graph_file
from metabounds.core.readers.results import read_results
from metabounds.core.scenario import Scenario
from metabounds.core.topics.certify.scores import explained_score
from metabounds.core.topics.certify.training_tasks import explained_training
from metabounds.core.topics.classification import experiment
from metabounds.core.topics.classification import tabs as classified
from metabounds.core.topics.classification.parameters import METHODS
from metabounds.core.topics.dependence.costs import with_setting
from metabounds.core.topics.dependence.user_graph import explained_graph
from metabounds.core.topics.regression import run as regression

CLASSIFIER = Scenario(
    page="classification", n=2, m=20, side=7, hidden=4, steps=3, test_tasks=2, test_m=20,
    adapt_steps=2, error_draws=50, fresh_tasks=3, methods=list(METHODS),
)  # fmt: skip
_SWEEP = CLASSIFIER.replace(methods="kl,amit_meir")
REGRESSION = Scenario(
    page="regression", steps=4, fit_steps=3, test_tasks=2, hidden=4, weight_draws=2
)


@cache
def last_report(run, scenario):
    *_, last = reports(run, scenario)
    return last


def _of_run(run, explained_figures, scenario, tab):
    shown = explained_figures(last_report(run, scenario), scenario)[tab]()
    return replace(shown, setting="From a run with δ = 0.1.")


def _classified(scenario, tab):
    return _of_run(experiment.run, classified.explained_figures, scenario, tab)


def _graph():
    scenario, ring = (
        Scenario(page="dependence"),
        read_graph_file(b"1 2\n2 3\n3 4\n4 5\n5 1\n").graph,
    )
    return with_setting(explained_graph(ring, scenario), "my_ring.txt", scenario)


def _certificates():
    tasks = read_tasks(b"m,train_loss,kl\n100,0.1,3\n250,0.2,4\n400,0.15,1\n")
    return explained_training(tasks, Scenario(page="certify"), "t.csv")


def _hold_out():
    scores = read_results(b"test_accuracy\n72\n69.33\n81.5\n60\n").scores
    return explained_score(scores, 0.05, "t.csv")


FIGURES_OF_RUNS = {
    "scores": lambda: _of_run(regression.run, regression.explained_figures, REGRESSION, "RMSE"),
    "test bound": lambda: _classified(CLASSIFIER.replace(swaps=100), "Test bound"),
    "meta bound": lambda: _classified(CLASSIFIER.replace(swaps=100), "Meta bound"),
    "guarantee": lambda: _classified(CLASSIFIER.replace(swaps=100), "Guarantee"),
    "sweep": lambda: _classified(_SWEEP.replace(sweep="n=2,3"), "Test error"),
    "uneven sweep": lambda: _classified(_SWEEP.replace(sweep="n=1,2"), "Test error"),
    "graph": _graph,
    "certificates": _certificates,
    "hold-out": _hold_out,
}


@cache
def explained(name):
    return FIGURES_OF_RUNS[name]()
