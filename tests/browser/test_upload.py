"""`/certify` in a browser."""

import numpy as np
from playwright.sync_api import expect
from support import read_tasks

from metabounds.core import certify
from metabounds.core.exports import export
from metabounds.core.scenario import Scenario
from metabounds.core.topics.certify.training_tasks import explained_training

TABLE = "Title\nKL;M;Train loss\n" + "1,5;400;12%\n2,5;100;8%\n" * 50


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator(".st-key-tasks-file input[type=file]").set_input_files(file)


def test_training_tasks_ask_for_k_outlive_a_bad_file_and_another_page_and_export(visit):
    visitor = visit("/formulas?kl_env=3&n=7#own-tasks")
    page, results = visitor.page, visitor.page.locator(".st-key-certificates")

    def shows(**values):
        scenario = Scenario(page="certify", **values)
        explained = explained_training(read_tasks(TABLE.encode()), scenario, "")
        expect(results).to_contain_text(explained.takeaway)
        return explained

    upload(page, "*mine*.csv", TABLE)
    page.get_by_role("button", name="Use K = 3").click()
    shows(kl_env=3)
    expect(page.locator(".st-key-tools")).to_contain_text("*mine*.csv")
    upload(page, "bad.csv", "m,train_loss,kl\n5,**2**,1")
    expect(page.locator(".st-key-tasks-problem")).to_contain_text("“**2**”")
    visitor.nudge("certify-delta")
    shows(kl_env=3, delta=0.02)
    visitor.go("Explore", "Compare")
    expect(results).to_have_count(0)
    visitor.go("Explore", "Certify")
    shows(kl_env=3, delta=0.02)

    upload(page, "next.csv", TABLE + "\n")  # another file must not inherit that K
    results.get_by_role("textbox").fill("0,5")
    results.get_by_role("button", name="Certify").click()
    explained = shows(kl_env=0.5, delta=0.02)
    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Data").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download .csv").click()
    assert download.value.path().read_bytes() == export(explained, "csv")


def test_it_opens_on_an_answer_and_presents_an_upload_after_a_reload(visit):
    visitor = visit("/certify")
    page, answer = visitor.page, visitor.page.locator(".st-key-answer-hold-out")
    visitor.shows(Scenario(page="certify"))
    for element in (answer, page.locator(".st-key-tasks-file")):
        expect(element).to_be_in_viewport(ratio=1)

    losses = np.random.default_rng(0).uniform(0.1, 0.5, 90).round(3)
    upload(page, "run.csv", "\n".join(["test_loss", *map(str, losses)]))
    expect(answer).to_have_text(str(certify(losses)))
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_role("button", name="Exit")).to_be_visible()
    visitor.nudge("certify-delta")
    expect(answer).to_have_text(str(certify(losses, 0.02)))
    page.reload()
    expect(page.get_by_role("button", name="Exit")).to_be_visible()
    expect(answer).to_have_text(str(certify(losses, 0.02)))
