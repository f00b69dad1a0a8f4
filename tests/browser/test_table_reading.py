"""An upload shows what was read, and the user chooses which column plays which part."""

from playwright.sync_api import expect

from metabounds.core.exports import export
from metabounds.core.jobs.reports import reports
from metabounds.core.readers.questions import Choices
from metabounds.core.scenario import Scenario
from metabounds.core.topics.regression.run import run
from metabounds.core.topics.regression.training import exhibits

TASKS = "Name,m,train/loss,kl\n*a*,200,0.02,2.5\nb,300,0.05,3.1\nc,400,0.08,1.2\nd,500,0.13,4.0\n"
SAMPLES = "Subject,site,day,Score\n" + "".join(
    f"s{t},{t % 2},{k},{t + k * k}\n" for t in range(6) for k in range(6)
)


def upload(page, id, text):
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator(f".st-key-{id}-file input[type=file]").set_input_files(file)


def choose(visitor, key, heading):
    menu = visitor.control(key).get_by_role("combobox")
    menu.scroll_into_view_if_needed()
    # A scroll closes an open menu, and its event comes a frame late.
    menu.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    menu.click()
    visitor.page.get_by_role("option", name=heading, exact=True).click()


def test_a_refused_table_of_tasks_is_mended_in_its_menus(visit):
    visitor = visit("/formulas?kl_env=1")
    page = visitor.page
    reading, problem = page.locator(".st-key-tasks-reading"), page.locator(".st-key-table-problem")
    upload(page, "tasks", TASKS)
    expect(problem).to_contain_text("The likeliest is “train/loss”")
    expect(problem).not_to_contain_text("--columns")
    expect(reading.get_by_role("cell", name="*a*", exact=True)).to_be_visible()
    choose(visitor, "formulas-tasks-column-train_loss", "train/loss")
    expect(page.locator(".st-key-certificates")).to_contain_text("Read 4 tasks")
    expect(page.locator(".st-key-certificates")).to_contain_text("0.8913")
    expect(reading).to_contain_text("train/loss → train_loss")
    choose(visitor, "formulas-tasks-column-task", "Name")
    expect(reading).to_contain_text("Name → task")
    choose(visitor, "formulas-tasks-column-m", "kl")
    expect(problem).to_contain_text("no column kl")
    page.get_by_role("button", name="Back to mine.csv").click()
    expect(reading).to_contain_text("kl → kl")
    page.reload()
    expect(reading).to_contain_text("train/loss → train_loss")


def test_a_run_trains_on_the_chosen_columns(visit):
    visitor = visit("/regression?steps=20&fit_steps=5")
    page = visitor.page
    account = page.locator(".st-key-samples-account")
    page.get_by_text("Your own table").click()
    upload(page, "samples", SAMPLES)
    expect(account).to_contain_text("no column task or y")
    choose(visitor, "regression-samples-column-task", "Subject")
    expect(account).to_contain_text("no column y")
    choose(visitor, "regression-samples-column-y", "Score")
    expect(account).to_contain_text("36 rows in 6 tasks")
    expect(account).to_contain_text("site → feature")
    visitor.control("regression-samples-features").get_by_role("combobox").press("Backspace")
    expect(account).to_contain_text("site → not used")
    page.keyboard.press("Escape")
    visitor.control("regression-train").get_by_role("button").click()
    expect(page.locator(".st-key-answer-run")).to_contain_text("root-mean-square error")
    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Data").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download .csv").first.click()
    scenario = Scenario(page="regression", steps=20, fit_steps=5)
    choices = Choices({"task": "Subject", "y": "Score"}, ("day",))
    *_, last = reports(lambda *given: run(*given, choices), scenario, SAMPLES.encode())
    expected = export(exhibits(last, scenario)["RMSE"]().figure, "csv")
    assert download.value.path().read_bytes() == expected
