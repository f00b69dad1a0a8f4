"""A server that starts without a plugin changes nothing that was made with it."""

import json

from streamlit.testing.v1 import AppTest

from metabounds.core.files.links import from_query
from metabounds.core.scenario import Scenario

QUERY = {"problem": "erm", "hyps": "5", "bounds": "no_env,kl,own_bound", "own_bound": "1"}
LINKS = [["compare", QUERY], ["compare", {"m": "9"}], ["compare", {"bounds": "no_env,kl"}]]


def collecting(links):
    import json

    import streamlit as st

    from metabounds.pages.sync.page_state import PageState
    from metabounds.pages.sync.panels import panel_links, restore_panels
    from metabounds.pages.widgets.export import chosen_sources, panel_list

    state = PageState.open("compare")
    restore_panels(links)
    st.text(len(chosen_sources(state, state.scenario)))
    panel_list(state)
    st.text(json.dumps(panel_links()))
    st.button("Move", key="move", on_click=lambda: state.change(m=3))


def test_panels_are_kept_as_they_were_and_stop_the_export():
    app = AppTest.from_function(collecting, args=(LINKS,), default_timeout=60).run()
    app.toggle[0].set_value(True).run()
    assert [json.loads(x.value) for x in app.text] == [0, LINKS]
    assert app.error[0].value.count("If a plugin adds it") == 3
    app.button(key="export-panel-0-2-remove").click().run()
    assert [json.loads(x.value) for x in app.text] == [0, LINKS[:2]]


def test_the_address_stays_until_something_is_changed():
    app = AppTest.from_function(collecting, args=([],), default_timeout=60)
    app.query_params.update(QUERY)
    assert "hyps" in app.run().run().query_params
    assert set(app.button(key="move").click().run().query_params) == {"m", "bounds", "own_bound"}


def test_an_unknown_bound_or_problem_costs_only_itself():
    scenario, refusals = from_query(Scenario(), QUERY)
    assert scenario == Scenario(bounds="kl,own_bound", own_bound="1")
    assert ["--plugin" in error.hint for error in refusals] == [True, True]
