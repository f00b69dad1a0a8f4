"""`/supersample` and `/gibbs`, as a visitor uses them."""

import numpy as np
from playwright.sync_api import expect

from metabounds.core import figure
from metabounds.core.figures.description import Writing
from metabounds.core.scenario import Scenario


def click(visitor, name, role="button"):
    visitor.page.get_by_role(role, name=name, exact=True).click()


def open_figure(visitor, name):
    visitor.page.locator(".st-key-tools").get_by_text(name, exact=True).click()


def shows_drawing(visitor, **values):
    shapes = figure(Scenario(page="supersample", **values)).shapes
    expected = [shape.text for shape in shapes if isinstance(shape, Writing)]
    visitor.until(lambda: visitor.plot.evaluate("p => p.data?.at(-1).text") == expected)


def test_flipping_and_drawing_are_in_the_link(visit):
    visitor = visit("/supersample")
    shows_drawing(visitor)
    click(visitor, "R₂ = 1")
    shows_drawing(visitor, task_picks="0,0")
    click(visitor, "Draw new samples")
    shows_drawing(visitor, task_picks="0,0", seed=8)
    visitor.until(lambda: visitor.query == {"task_picks": "0,0", "seed": "8"})
    click(visitor, "Reset the picks")
    visitor.until(lambda: visitor.query == {"seed": "8"})
    click(visitor, "Pick at random")
    visitor.until(lambda: len(visitor.query) > 1)
    shows_drawing(visitor, **visitor.query)


def test_the_observer_and_the_inequalities(visit):
    visitor = visit("/supersample?figure=observer&n=3&m=4")
    shows_drawing(visitor, figure="observer", n=3, m=4)
    open_figure(visitor, "The inequalities")
    expect(visitor.page.get_by_text("n·m must be at most 10")).to_be_visible()
    visitor.nudge("supersample-m")
    shows_drawing(visitor, figure="observer", n=3, m=3)
    open_figure(visitor, "The inequalities")
    visitor.shows(Scenario(page="supersample", figure="inequalities", n=3, m=3))
    visitor.page.get_by_text("Why?", exact=True).click()
    expect(visitor.page.get_by_text("Eq. 15 prints the training task")).to_be_visible()


def test_shifting_raises_the_bound(visit):
    visitor = visit("/gibbs")
    visitor.shows(Scenario(page="gibbs"))
    expect(visitor.page.get_by_test_id("stSidebar")).not_to_contain_text("Shift")
    visitor.drag(
        visitor.page.get_by_label("Live slider for Shift of your curve"), (0.5, 0.5), (0.2, 0.5)
    )
    visitor.until(lambda: "shift" in visitor.query)
    visitor.shows(Scenario(page="gibbs", **visitor.query))
    names = visitor.plot.evaluate("p => p.data.map(t => t.name)")
    bounds = dict(name.rstrip(")").split(" (bound ") for name in names if "(bound" in name)
    assert float(bounds["Yours"]) > float(bounds["Gibbs"])
    open_figure(visitor, "The minimum")
    visitor.shows(Scenario(page="gibbs", figure="minimum", shift=visitor.query["shift"]))


def test_play_settles_the_particles(visit):
    visitor = visit("/gibbs?figure=svgd&steps=0")

    def spread():
        centres = visitor.plot.evaluate("p => p.data?.find(t => t.uid == 'particles').x")
        return np.std(centres or [0])

    visitor.until(lambda: spread() > 0.28)
    visitor.page.get_by_test_id("stMain").get_by_role("button", name="Play", exact=True).click()
    visitor.until(lambda: visitor.query == {"figure": "svgd"})
    settled = figure(Scenario(page="gibbs", figure="svgd")).lines[1].x.std()
    visitor.until(lambda: abs(spread() - settled) < 1e-9)
    visitor.page.get_by_text("Why?", exact=True).click()
    expect(visitor.page.get_by_text("This is standard SVGD")).to_be_visible()
