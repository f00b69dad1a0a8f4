"""The search's button, and a plugin's problem, in a browser."""

from playwright.sync_api import expect
from support import COMMAND, ROOT, serving

FRAGILE = """
import time
from metabounds.core import add_problem

def learn(rng, n, m, delay):
    time.sleep(delay)
    return 0.1, 0.1 + 0.1 / (m - 1), 1, 1

add_problem("fragile", learn, parameters={"delay": (0.0, 0, 1)})
"""


def test_a_search_is_stopped_and_another_links_to_its_counterexample(visit):
    page = visit("/coverage?m=3&bounds=kl,catoni").page
    page.get_by_role("button", name="Try to break them").click()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_text("The search was stopped at")).to_be_visible()

    page = visit("/coverage?own_bound=train_loss%2B0.02&bounds=kl,own_bound").page
    page.get_by_role("button", name="Try to break it").click()
    failures = page.get_by_text("is broken in the").inner_text().split("fails on ")[1].split()[0]
    page.wait_for_function("document.cookie.includes('metabounds-browser')")  # set as the run ends
    page.reload()  # the finding must come back
    page.goto(page.get_by_role("link", name="Open this setting").get_attribute("href"))
    expect(page.get_by_text(f"{failures} of 10,000", exact=False).first).to_be_visible()


def test_a_plugins_problem_shows_errors_stops_and_names_its_failure(visit, tmp_path):
    (tmp_path / "mine.py").write_text(FRAGILE)
    plugins = (
        "--plugin",
        ROOT / "examples" / "gaussian_tasks.py",
        "--plugin",
        tmp_path / "mine.py",
    )
    with serving((*COMMAND, *map(str, plugins), "--port")) as address:
        visitor = visit("/?problem=gaussian&runs=20", address)
        expect(visitor.page.get_by_text("Simulated, with 20 runs").first).to_be_visible()
        visitor.until(lambda: "band_true_loss" in visitor.curves())
        before = visitor.curves()["true_loss"]
        visitor.nudge("compare-noise", "ArrowRight")
        visitor.until(lambda: "noise" in visitor.query and visitor.curves()["true_loss"] > before)
        visitor.page.close()

        page = visit("/coverage?problem=fragile&delay=0.01", address).page
        page.get_by_role("button", name="Compute").click()
        page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
        expect(page.get_by_role("button", name="Compute")).to_be_visible()
        page.close()

        page = visit("/tightness?problem=fragile&m=1", address).page
        said = "The function learn of the problem fragile, at n = 200, m = 1 and delay = 0, raised"
        expect(page.get_by_text(said)).to_be_visible()
        expect(page.get_by_test_id("stException")).to_have_count(0)
        page.close()  # it may still be fetching scripts from the server that now stops
