"""The rings at special values of α follow a drag, as their lines do."""

from metabounds.core.readers.typed import typed_number
from metabounds.core.scenario import Scenario


def test_rings_follow_a_drag(visit):
    scenario = Scenario(n=20, m=5, sweep="alpha", bounds="kl,mi", points=11)
    visitor = visit("/?n=20&m=5&sweep=alpha&bounds=kl,mi&points=11")
    visitor.shows(scenario)
    visitor.drag(visitor.slider("compare-m"), (0.5, 0.5), (0.55, 0.5), release=False)
    scenario = scenario.replace(m=typed_number(visitor.box("compare-m").input_value(), whole=True))
    visitor.shows(scenario, dragged=True)
    # A larger m makes more fractions special, and each must get a ring on the screen.
    rings = sum(y is not None for y in visitor.curves()["mi-rings"])
    assert rings > 5
    visitor.until(lambda: visitor.plot.locator(".tracemi-rings .point").count() == rings)
