"""Presenting `/dependence` and the other topics of `/formulas`."""

from streamlit.testing.v1 import AppTest


def app_of(page):
    return AppTest.from_string(f"from pages.{page} import render\nrender()", default_timeout=60)


def test_a_topic_is_presented_with_its_own_sliders():
    app = app_of("formulas").run()
    app.button_group(key="formulas-topic").set_value("lemma").run()
    app.button(key="present").click().run()
    app.select_slider(key="formulas-lemma_steps").set_value(7.0).run()
    assert app.session_state["state formulas"].scenario.lemma_steps == 7
    assert len(app.select_slider) == 2


def test_the_graph_can_be_chosen_while_presenting():
    app = app_of("dependence")
    app.query_params.update(present="1", controls="graph,caption")
    app.run()
    app.selectbox(key="dependence-graph").select("groetzsch").run()
    assert any("χ* = 29/10" in text.value for text in app.markdown)
