import sys

import pytest
from playwright.sync_api import expect
from support import ALL_BOUNDS, serving

from metabounds.core.scenario import Scenario


def test_a_deep_link_to_a_fresh_server_and_a_slider(visit):
    with serving([sys.executable, "-m", "streamlit", "run", "app.py", "--server.port"]) as address:
        visitor = visit("/formulas?n=123456789&delta=1.1e-8&sweep=m", address)
        scenario = Scenario(page="formulas", n=123_456_789, delta=1.1e-8, sweep="m")
        visitor.shows(scenario)
        visitor.nudge("formulas-delta", "ArrowRight")
        visitor.shows(scenario.replace(delta=2e-8))
        assert visitor.query == {"n": "123456789", "delta": "2e-08", "sweep": "m"}
        visitor.page.close()


@pytest.mark.parametrize("page, path", [("compare", "/"), ("formulas", "/formulas")])
def test_zoom_and_hidden_curves_survive_a_slider_and_a_reload(visit, page, path):
    visitor, scenario = visit(f"{path}?m=10"), Scenario(page=page, m=10)
    visitor.shows(scenario)
    whole = visitor.zoom()
    visitor.drag(visitor.plot.locator(".nsewdrag"), (0.3, 0.3), (0.8, 0.9))
    visitor.until(lambda: "yrange" in visitor.query)
    zoomed = visitor.zoom()
    assert whole[0] < zoomed[0] < zoomed[1] < whole[1]
    visitor.page.locator(".mb-legend [data-id=pentina]").click()
    scenario = scenario.replace(bounds=[id for id in scenario.bounds if id != "pentina"])
    visitor.shows(scenario)
    visitor.nudge(f"{page}-m")
    for _ in ("after the slider", "after a reload"):
        visitor.shows(scenario.replace(m=9))
        assert visitor.zoom() == pytest.approx(zoomed, rel=1e-3)
        visitor.page.reload()
    visitor.page.get_by_role("button", name="Reset zoom").click()
    visitor.until(lambda: visitor.zoom()[:2] == whole[:2])


def test_each_page_keeps_its_state_through_the_menu_and_the_back_button(visit):
    visitor = visit("/?m=5&show=gap")
    compare = Scenario(m=5, show="gap")
    formulas = Scenario(page="formulas", m=90, bounds="catoni,kl,pentina,rothfuss")
    visitor.shows(compare)
    visitor.go("Explore", "Formulas")
    visitor.nudge("formulas-m")
    visitor.shows(formulas)
    visitor.go("Explore", "Compare")
    visitor.shows(compare)
    visitor.until(lambda: visitor.query == {"m": "5", "show": "gap"})
    visitor.page.go_back()
    visitor.shows(formulas)


def test_every_formula_is_typeset(visit):
    visitor = visit(f"/?m=5&bounds={','.join(ALL_BOUNDS)}")
    visitor.shows(Scenario(m=5, bounds=ALL_BOUNDS))
    assert not visitor.labels_overlap()
    visitor.page.get_by_text("What do the words and symbols mean?").click()
    expect(visitor.page.get_by_text("Individual-task MI")).to_be_visible()
    visitor.page.get_by_text("Where do the numbers come from?").click()
    expect(visitor.page.locator(".katex-display")).to_be_visible()
    formula, seen = visitor.page.locator(".katex-display"), set()
    for choice in visitor.page.locator(".st-key-compare-formula button").all():
        choice.click()
        visitor.until(lambda: formula.inner_text() not in seen)
        seen.add(formula.inner_text())
        assert visitor.page.locator(".katex-error").count() == 0
    assert len(seen) == len(ALL_BOUNDS) + 1


def test_the_table_of_tasks_can_be_edited(visit):
    visitor = visit("/?m=5&probs=0.5,0.5&means=0.2,0.9", viewport={"width": 1280, "height": 1500})
    visitor.page.get_by_text("Type the tasks").click()
    grid = visitor.page.locator("[data-testid=stDataFrame] .dvn-scroller")
    grid.dblclick(position={"x": 190, "y": 52}, delay=80)
    editor = visitor.page.locator("#portal textarea")
    editor.fill("0,35")
    editor.press("Enter")
    visitor.shows(Scenario(m=5, probs=[0.5, 0.5], means=[0.35, 0.9]))
    visitor.page.keyboard.press("7")  # the table has kept the focus, one row down
    editor.press("Enter")
    expect(visitor.page.get_by_text("In row 2 of the table, Mean")).to_be_visible()
    visitor.shows(Scenario(m=5, probs=[0.5, 0.5], means=[0.35, 0.9]))


def test_a_mangled_link_gets_a_message_as_plain_text(visit):
    visitor = visit("/?m=5&n=**[a](b)** www.a.bc :red[c] -> $x$")
    visitor.shows(Scenario(m=5))
    message = visitor.page.get_by_role("alert").filter(has_text="n must be a whole number")
    assert "**[a](b)** www.a.bc :red[c] -> $x$" in message.inner_text().replace("\u2060", "")
    assert message.locator("a, strong, .katex").count() == 0


def test_long_work_waits_for_a_click_and_can_be_stopped(visit):
    page = visit("/?n=10000&m=1000&sweep=m&points=500").page
    page.get_by_role("button", name="Compute", exact=True).click()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Compute", exact=True)).to_be_visible()
