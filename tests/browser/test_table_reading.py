"""An upload shows what was read, and the user answers its questions and chooses columns' roles."""

from playwright.sync_api import expect

from metabounds.core.exports import export
from metabounds.core.jobs.reports import reports
from metabounds.core.readers.questions import Choices
from metabounds.core.scenario import Scenario
from metabounds.core.topics.regression.run import explained_figures, run

SCORES = "Name,ours,theirs\n*a*,0.62,0.5\nbe,0.75,0.7\nce,0.58,0.6\nde,0.93,0.8\nAvg.,0.72,0.65\n"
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


def test_a_click_answers_a_question_and_only_the_roles_are_remembered(visit):
    visitor = visit("/certify")
    page = visitor.page
    reading, problem = page.locator(".st-key-tasks-reading"), page.locator(".st-key-tasks-problem")
    upload(page, "tasks", SCORES)
    expect(problem).to_contain_text("Which column holds the test scores?")
    expect(problem).not_to_contain_text("--columns")
    expect(reading.get_by_role("cell", name="*a*", exact=True)).to_be_visible()
    problem.get_by_role("button", name="“ours” holds accuracies").click()
    expect(problem).to_contain_text("Row 6 (“Avg.”) may be a summary")
    problem.get_by_role("button", name="Leave out row 6").click()
    expect(page.get_by_text("Read 4 test tasks")).to_be_visible()
    page.reload()
    expect(reading).to_contain_text("ours → test_accuracy")
    upload(page, "tasks", SCORES.replace("0.62", "0.61"))
    problem.get_by_role("button", name="Leave out row 6").click()
    expect(page.get_by_text("may be a summary")).to_have_count(0)
    choose(visitor, "certify-tasks-column-B", "theirs")
    expect(reading).to_contain_text("theirs → B")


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
    expect(account).to_contain_text("may stand for a group or an id")
    account.get_by_role("button", name="Leave out “site”").click()
    expect(account).to_contain_text("36 rows in 6 tasks")
    expect(account).to_contain_text("day → feature")
    visitor.control("regression-train").get_by_role("button").click()
    expect(page.locator(".st-key-answer-run")).to_contain_text("root-mean-square error")
    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Data").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download .csv").first.click()
    scenario = Scenario(page="regression", steps=20, fit_steps=5)
    choices = Choices({"task": "Subject", "y": "Score"}, ("day",))
    *_, last = reports(lambda *given: run(*given, choices), scenario, SAMPLES.encode())
    expected = export(explained_figures(last, scenario)["RMSE"]().figure, "csv")
    assert download.value.path().read_bytes() == expected
