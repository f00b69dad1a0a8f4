"""Scenarios drawn from every page's declared ranges."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import drawn
import pytest

from core import Scenario, figure, load_scenario
from core.cli import main
from core.exports import export
from core.figures.browser import chart_payload
from core.files.links import from_query, link, to_query
from core.page_settings import PAGES
from core.views import view_of, workload

_QUICK_SECONDS = 0.15


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("page", PAGES)
def test_it_survives_a_link_flags_and_a_file(page, seed, tmp_path):
    scenario = drawn.scenario(page, seed)
    address = link("http://localhost/", to_query(scenario))
    query = dict(parse_qsl(urlsplit(address).query, keep_blank_values=True))
    assert from_query(Scenario(page=page), query) == (scenario, [])
    flags = [f"--{name.replace('_', '-')}={text}" for name, text in query.items()]
    assert main(["figure", "-o", str(tmp_path / "saved.json"), "--page", page, *flags]) == 0
    assert load_scenario(tmp_path / "saved.json") == scenario


def faults_of(scenario):
    view, chart = view_of(scenario), figure(scenario)
    json.dumps(chart_payload(chart), allow_nan=False)
    export(scenario, "csv")
    texts = [
        view.reading(scenario),
        export(scenario, "txt").decode().replace(scenario.title or "\0", ""),
    ]
    texts += [
        *view.notes(scenario, chart),
        *(c for row in view.rows(scenario) for c in row.values()),
    ]
    return [text for text in texts if re.search(r"\b(nan|inf)\b|= None", text)]


@pytest.mark.parametrize("page", PAGES)
def test_its_figure_and_texts_have_no_nan_and_no_traceback(page):
    scenarios = (drawn.scenario(page, seed).replace(drag=None) for seed in range(100, 300))
    quick = (s for s in scenarios if workload([s]).seconds() < _QUICK_SECONDS)
    for _ in range(12):
        scenario = next(quick)
        assert faults_of(scenario) == [], scenario
