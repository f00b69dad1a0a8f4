"""A training page is presented with no slider that its figure and its runs ignore."""

import pytest
from sliders import sliders
from streamlit.testing.v1 import AppTest

pytestmark = pytest.mark.slow


def presented(page, with_table=False, **query):
    app = AppTest.from_string(
        f"from metabounds.pages.{page} import render\nrender()", default_timeout=60
    )
    app.query_params.update(query)
    app.session_state["regression-fold-table"] = with_table
    app.run()
    if with_table:
        next(button for button in app.button if button.label == "Try the example").click().run()
    app.button(key="present").click().run()
    assert not app.exception
    return [key.partition("-")[2] for key in sliders(app)]


@pytest.mark.parametrize(
    "page, with_table, query, expected",
    [
        ("regression", False, {}, ["seed"]),
        ("regression", False, {"controls": "n,steps"}, ["n", "steps"]),
        ("regression", True, {}, []),
        ("regression", True, {"controls": "n,steps,shown_task"}, ["steps"]),
        ("classification", False, {}, ["swaps"]),
        ("classification", False, {"controls": "n,m", "sweep": "n"}, ["m"]),
    ],
)
def test_the_sliders(page, with_table, query, expected):
    assert presented(page, with_table, **query) == expected
