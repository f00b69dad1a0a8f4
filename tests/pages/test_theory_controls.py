"""Presenting `/dependence` and the other topics of `/formulas`."""

from test_pages import checked, open_page, scenario_of


def test_a_topic_is_presented_with_its_own_sliders():
    app = open_page("formulas")
    checked(app.button_group(key="formulas-topic").set_value("lemma").run())
    checked(app.button(key="present").click().run())
    checked(app.select_slider(key="formulas-lemma_steps").set_value(7.0).run())
    assert scenario_of(app, "formulas").lemma_steps == 7
    assert len(app.select_slider) == 2


def test_the_graph_can_be_chosen_while_presenting():
    app = open_page("dependence", present="1", controls="graph,caption")
    checked(app.selectbox(key="dependence-graph").select("groetzsch").run())
    assert any("χ* = 29/10" in text.value for text in app.markdown)
