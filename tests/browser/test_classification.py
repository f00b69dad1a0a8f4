"""Training classifiers from the page, in a real worker."""

from playwright.sync_api import expect

from metabounds.core.jobs.reports import reports
from metabounds.core.scenario import Scenario
from metabounds.core.topics.classification.experiment import run as classify
from metabounds.core.topics.classification.words import at_most, with_margin

SMALL = {"n": 2, "hidden": 8, "test_tasks": 2, "adapt_steps": 3, "error_draws": 1000}
SMALL |= {"fresh_tasks": 20}


def test_a_run_is_stopped_and_another_gives_the_commands_numbers(visit):
    query = "&".join(f"{name}={value}" for name, value in SMALL.items())
    visitor = visit(f"/classification?{query}&steps=30&sweep=n=2,1000&seeds=100")
    page, status = visitor.page, visitor.page.locator(".st-key-run-status")
    train, stop = (page.locator(f".st-key-classification-{id} button") for id in ("train", "stop"))
    expect(page.locator(".st-key-answer-tasks")).to_contain_text("Press Train")
    expect(status.get_by_role("progressbar")).to_have_count(0)
    train.click()
    expect(page.locator(".st-key-answer-run")).to_contain_text("the objective went")
    visitor.until(lambda: {"objective", "train_loss", "environment", "task"} <= {*visitor.curves()})
    stop.click()
    expect(status).to_contain_text("The run was stopped.")

    page.goto(f"{page.url.partition('?')[0]}?{query}&steps=30")
    train.click()
    answer, table = page.locator(".st-key-answer-run"), page.get_by_role("table")
    expect(answer).to_contain_text("on unseen images, averaged over such tasks")
    *_, last = reports(classify, Scenario(page="classification", steps=30, **SMALL))
    expect(answer).to_contain_text(at_most(last.result.rows[0]["unseen_certificate"].mean))
    for id in ("meta_certificate", "holdout_certificate"):
        expect(table).to_contain_text(at_most(last.result.rows[0][id].mean))
    tabs = page.locator(".st-key-classification-figure")
    tabs.get_by_text("Fresh tasks").click()
    visitor.until(lambda: {"meta_certificate", "test_pool_error"} <= {*visitor.curves()})
    tabs.get_by_text("Test bound").click()
    expect(answer).to_contain_text("Without meta-learning")
    for text in (with_margin(last.result.rows[0]["test_bound"]), "(vacuous)", "0.093 ± 0.027"):
        expect(table).to_contain_text(text)
