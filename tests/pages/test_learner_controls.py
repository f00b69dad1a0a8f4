"""Stepping through the figure of the learner, and drawing another training set."""

import pytest
from streamlit.testing.v1 import AppTest


@pytest.mark.parametrize("present", ["0", "1"])
def test_the_buttons_change_the_stage_and_the_training_set(present):
    script = "from metabounds.pages.compare import render\nrender()"
    app = AppTest.from_string(script, default_timeout=60)
    app.query_params.update(figure="learner", n="5", m="4", bounds="kl", present=present)
    app.run()
    app.button_group(key="compare-stage").set_value("start").run()
    for _ in range(2):
        next(x for x in app.button if x.label == "Draw another training set").click().run()
    scenario = app.session_state["state compare"].scenario
    assert (scenario.stage, scenario.seed, list(app.exception)) == ("start", 2, [])
