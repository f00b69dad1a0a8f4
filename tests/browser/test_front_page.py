"""The first screen of `/`, on a laptop and on a phone."""

from playwright.sync_api import expect

from metabounds.core.files.links import address_query, opening_scenario

OPENING = opening_scenario("compare")


def test_the_first_screen_holds_the_plot_its_words_and_its_controls(visit):
    visitor = visit("/")
    page, card = visitor.page, visitor.page.locator(".mb-card")
    visitor.shows(OPENING)
    visitor.until(lambda: visitor.query == address_query(OPENING))
    for words in ("generalization bounds for", "Start here", "the closest bound", "less alike"):
        expect(page.get_by_text(words)).to_be_in_viewport(ratio=1)
    expect(visitor.slider("compare-c2")).to_be_in_viewport(ratio=1)
    assert visitor.plot.locator(".nsewdrag").bounding_box()["height"] >= 340
    assert not visitor.labels_overlap()

    page.locator(".mb-legend [data-id=mi]").hover()
    expect(card).to_contain_text("Mutual information bound")
    page.keyboard.press("Escape")
    expect(card).to_have_count(0)
    page.locator(".mb-legend [data-id=itmi]").focus()
    expect(card).to_contain_text("Individual-task")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").locator(".katex-display")).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_text("Why?").click()
    page.get_by_role("button", name="Give each task five samples").click()
    visitor.shows(OPENING.replace(m=5))
    expect(page.get_by_text("At n = 200 and m = 5")).to_be_visible()
    page.get_by_role("link", name="Start here").click()
    visitor.until(lambda: visitor.query.get("lesson") == "problem")


def test_on_a_phone_the_main_sliders_stand_under_the_figure_and_a_touch_explains(visit):
    visitor = visit("/", viewport={"width": 390, "height": 664}, has_touch=True)
    page, card = visitor.page, visitor.page.locator(".mb-card")
    visitor.shows(OPENING)
    expect(page.locator(".mb-dock").get_by_role("slider")).to_have_count(3)
    visitor.plot.evaluate("plot => plot.scrollIntoView()")
    expect(visitor.slider("compare-delta")).to_be_in_viewport(ratio=1)
    visitor.nudge("compare-m")
    visitor.until(lambda: visitor.query.get("m") not in (None, "15"))
    moved = OPENING.replace(m=visitor.query["m"])
    visitor.shows(moved)

    page.locator("[data-slider=compare-delta] .mb-label").tap()
    expect(card).to_contain_text("95% confidence")
    visitor.plot.tap(position={"x": 5, "y": 60})
    page.locator(".mb-legend [data-id=kl]").tap()
    expect(card).to_contain_text("PAC-Bayes-kl bound")
    card.get_by_text("Hide its curve").tap()
    visitor.shows(moved.replace(bounds=[id for id in moved.bounds if id != "kl"]))
    page.get_by_role("radio", name="The learner").tap()
    visitor.until(lambda: visitor.query.get("figure") == "learner")
    expect(page.locator(".st-key-figure-learner .mb-dock").get_by_role("slider")).to_have_count(3)
