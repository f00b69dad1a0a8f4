"""A bound typed in the browser, and those of a plugin."""

from playwright.sync_api import expect
from support import COMMAND, serving

from metabounds.core import Scenario

FORMULA = "train_loss + sqrt(kl_env/n) + 1/m^2"
PLUGIN = """
from metabounds.core import add_bound
add_bound("mine", lambda x: (1 / x.n, 1 / x.m), "Mine")
add_bound("faulty", lambda x: 1 / 0)
"""


def test_a_formula_is_typed_mended_dragged_reloaded_and_taken_along(visit):
    start = Scenario(m=5, bounds="kl")
    visitor = visit("/?m=5&bounds=kl")
    page, box = visitor.page, visitor.page.get_by_label("Your formula")
    visitor.shows(start)
    expect(box).to_have_count(0)
    page.get_by_text("Type a bound of your own").click()
    box.fill("train_loss + 2n")
    box.press("Enter")
    expect(page.get_by_text("Your formula has a mistake at character 15")).to_be_visible()
    visitor.nudge("compare-m")
    visitor.shows(start := start.replace(m=4), dragged=True)
    visitor.until(lambda: visitor.query["m"] == "4")
    expect(box).to_have_value("train_loss + 2n")

    box.fill(FORMULA)
    box.press("Enter")
    visitor.shows(typed := start.replace(own_bound=FORMULA))
    expect(page.locator(".st-key-own-formula .katex-html")).to_be_visible()
    visitor.nudge("compare-m")
    visitor.shows(typed := typed.replace(m=3), dragged=True)
    visitor.until(lambda: visitor.query["m"] == "3")
    page.reload()
    visitor.shows(typed)
    expect(box).to_have_value(FORMULA)

    page.get_by_role("button", name="Test it on Coverage").click()
    expect(page.get_by_text("Own bound (claimed) fails on")).to_be_visible()
    visitor.until(lambda: visitor.query.items() >= {"own_bound": FORMULA, "m": "3"}.items())


def test_a_plugins_bounds_are_served_and_a_faulty_one_is_switched_off(visit, tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    with serving((*COMMAND, "--plugin", str(tmp_path / "mine.py"), "--port")) as address:
        visitor = visit("/?m=5&bounds=mine,faulty", address)
        said = "The bound faulty raised ZeroDivisionError in line 4 of mine.py"
        expect(visitor.page.get_by_text(said)).to_be_visible()
        visitor.until(lambda: visitor.curves().keys() == {"true_loss", "train_loss", "mine"})
        expect(visitor.page.get_by_test_id("stException")).to_have_count(0)
        visitor.page.close()
