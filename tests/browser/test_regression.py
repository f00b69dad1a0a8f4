"""Training from the page, in a real worker."""

import re

from playwright.sync_api import expect

from metabounds.core.exports import export
from metabounds.core.jobs.reports import reports
from metabounds.core.scenario import Scenario
from metabounds.core.topics.regression.run import explained_figures
from metabounds.core.topics.regression.run import run as regress


def button(page, name):
    return page.locator(f".st-key-regression-{name} button")


def test_a_run_grows_outlives_a_slider_and_another_page_and_stops(visit):
    visitor = visit("/regression?steps=10000&seeds=100&hidden=8&weight_draws=2")
    page, status = visitor.page, visitor.page.locator(".st-key-run-status")
    visitor.shows(Scenario(page="regression"))
    expect(status.get_by_role("progressbar")).to_have_count(0)
    button(page, "train").click()

    def points():
        return sum(len(y) for id, y in visitor.curves().items() if id.startswith("gohp_seed"))

    def grows():
        visitor.until(points)
        before = points()
        visitor.until(lambda: points() > before)

    grows()
    visitor.nudge("regression-n")
    expect(page.locator(".st-key-notes-run")).to_contain_text("This run had n = 20")
    for group, name in (("Explore", "Formulas"), ("Train", "Regression")):
        visitor.go(group, name)
        expect(button(page, "stop")).to_have_count(int(name == "Regression"))
    grows()
    button(page, "stop").click()
    expect(status).to_contain_text("The run was stopped.")
    expect(button(page, "train")).to_be_visible()


def test_a_table_is_trained_on_outlives_a_bad_file_and_exports(visit):
    content = "task,y,x\n" + "".join(f"*{t}*,{t + k * k},{k}\n" for t in range(6) for k in range(6))
    page = visit("/regression?steps=20&fit_steps=5").page
    answer = page.locator(".st-key-answer-run")

    def upload(name, text):
        file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        page.locator(".st-key-samples-file input[type=file]").set_input_files(file)

    page.get_by_text("Your own table").click()
    upload("*mine*.csv", content)
    expect(answer).to_contain_text("36 rows in 6 tasks")
    button(page, "train").click()
    expect(answer).to_contain_text("root-mean-square error")
    expect(page.locator(".st-key-run-setting")).to_contain_text(re.compile(r"\*mine\*.*Steps = 20"))
    upload("bad.csv", "task,y,x\na,**2**,1")
    expect(page.locator(".st-key-samples-account")).to_contain_text("“**2**”")
    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Data").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download .csv").click()
    scenario = Scenario(page="regression", steps=20, fit_steps=5)
    *_, last = reports(regress, scenario, content.encode())
    expected = export(explained_figures(last, scenario)["RMSE"]().figure, "csv")
    assert download.value.path().read_bytes() == expected
