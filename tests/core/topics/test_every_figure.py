"""What must hold for each figure of each page."""

import io
import json
import re

import pandas as pd
import pytest

from metabounds.core import figure
from metabounds.core.exports import export
from metabounds.core.figures.screen.browser import chart_payload
from metabounds.core.scenario import Scenario
from metabounds.core.scenario.registry import parameters_of
from metabounds.core.topics.lookup import TOPICS, view_of

FIGURES = [(page, id) for page, topic in TOPICS.items() for id in topic.figures]
SHARING = [(page, id) for page, id in FIGURES if TOPICS[page].takes_problem]
EDGES = [
    {"n": 1, "m": 1},
    {"probs": "1", "means": "0"},
    {"probs": "0.5,0.5", "means": "0,1", "alpha": 1},
    {"alpha": 0, "prior": "learned", "bounds": "amit_meir,catoni_tuned,kl_inverted,itmi_cgf"},
    {"bounds": "", "delta": 1e-300, "c1": 1e99},
]
_LIGHT = {"n": 6, "m": 3, "points": 4, "cells": 3, "draws": 100, "budget": 12, "vary": "m"}


def texts_of(scenario):
    view, drawn = view_of(scenario), figure(scenario)
    json.dumps(chart_payload(drawn), allow_nan=False)
    cells = [cell for row in view.rows(scenario) for cell in row.values()]
    caption = export(scenario, "txt").decode()
    return [view.takeaway(scenario), caption, *view.notes(scenario, drawn), *cells]


@pytest.mark.slow
@pytest.mark.parametrize("page, id", FIGURES)
def test_it_is_read_and_exported(page, id):
    scenario = Scenario(page=page, figure=id)
    assert all(texts_of(scenario)[:2])
    assert export(scenario, "pdf", "column").startswith(b"%PDF")
    assert len(pd.read_csv(io.BytesIO(export(scenario, "csv"))))
    assert export(scenario, "bib").isascii()


@pytest.mark.slow
@pytest.mark.parametrize("edge", EDGES, ids=str)
@pytest.mark.parametrize("page, id", SHARING)
def test_it_survives_degenerate_settings(page, id, edge):
    light = {name: value for name, value in _LIGHT.items() if name in parameters_of(page)}
    scenario = Scenario(page=page, figure=id, **light | edge)
    assert not re.search(r"\b(nan|inf)\b", " ".join(texts_of(scenario)))
