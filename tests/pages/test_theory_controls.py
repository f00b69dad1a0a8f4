"""Presenting `/dependence` and the other chapters of `/formulas`."""

from sliders import move, sliders
from streamlit.testing.v1 import AppTest


def app_of(page):
    return AppTest.from_string(
        f"from metabounds.pages.{page} import render\nrender()", default_timeout=60
    )


def test_a_topic_is_presented_with_its_own_sliders():
    app = app_of("formulas").run()
    app.button_group(key="formulas-topic").set_value("lemma").run()
    app.button(key="present").click().run()
    move(app, "formulas-lemma_steps", 7.0)
    assert app.session_state["state formulas"].scenario.lemma_steps == 7
    assert len(sliders(app)) == 3


def test_the_graph_can_be_chosen_while_presenting():
    app = app_of("dependence")
    app.query_params.update(present="1", controls="graph,caption")
    app.run()
    app.selectbox(key="dependence-graph").select("groetzsch").run()
    assert any("χ* = 29/10" in text.value for text in app.markdown)


def test_a_link_presents_a_figure_with_its_own_question_and_result():
    app = app_of("formulas")
    app.query_params.update(present="1", figure="isotropic")
    app.run()
    assert app.title[0].value == "What is the KL between my Gaussians?"
    assert all(key.startswith("formulas-gauss_") for key in sliders(app))
    assert any("nats" in text.value for text in app.markdown)


def test_counts_from_another_environment_void_the_gibbs_bound():
    app = app_of("gibbs")
    app.query_params.update(counts=",".join(["0"] * 200), m="10")
    app.run()
    assert any("Here it is below that loss." in note.value for note in app.markdown)
