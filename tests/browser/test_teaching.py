import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from metabounds.core.exports import export
from metabounds.core.scenario import Scenario

TITLE = '=$a_1$ 5% <b>"b"</b></script>'


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def upload(page, content):
    file = {"name": "mine.json", "mimeType": "application/json", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def test_a_download_is_what_is_on_screen(visit):
    visitor, scenario = (
        visit(f"/?m=5&title={TITLE.replace('%', '%25')}"),
        Scenario(m=5, title=TITLE),
    )
    page = visitor.page
    expect(page.locator(".st-key-figure-curves .mb-title")).to_have_text(TITLE)
    visitor.shows(scenario)
    press(page, "Pin")
    visitor.until(lambda: "ghosts" in visitor.query)
    visitor.nudge("compare-m")
    visitor.shows(scenario.replace(m=4, ghosts="m=5"))
    visitor.drag(visitor.plot.locator(".nsewdrag"), (0.3, 0.3), (0.8, 0.9))
    visitor.until(lambda: "xrange" in visitor.query)
    page.locator(".st-key-compare-export-top button").click()
    page.get_by_text("Column, 3.25 in").click()
    expect(page.get_by_text("3.25 × 2.6 in")).to_be_visible()
    with page.expect_download() as download:
        press(page, "PDF")
    content = download.value.path().read_bytes()
    assert content == export(Scenario(**visitor.query), "pdf", "column")
    assert "Faint lines: m = 5" in PdfReader(io.BytesIO(content)).pages[0].extract_text()
    page.get_by_role("tab", name="Caption").click()
    expect(page.get_by_text("guan2022fast")).to_be_visible()


def test_the_html_export_works_offline_with_its_slider(visit, tmp_path):
    scenario = Scenario(m=5, drag="c1", title=TITLE, bounds="catoni,mi", ghosts="m=9")
    (tmp_path / "figure.html").write_bytes(export(scenario, "html"))
    visitor = visit("/figure.html", tmp_path.as_uri(), offline=True)
    visitor.shows(scenario)
    expect(visitor.page.locator(".mb-title")).to_have_text(TITLE)
    visitor.page.get_by_role("slider").press("End")
    visitor.shows(scenario.replace(c1=100))
    expect(visitor.page.locator(".mb-moving")).to_have_count(0)
    whole = visitor.zoom()
    visitor.drag(visitor.plot.locator(".nsewdrag"), (0.3, 0.3), (0.8, 0.9))
    visitor.until(lambda: visitor.zoom()[0] > whole[0])
    visitor.page.locator("[data-id=mi]").click()
    expect(visitor.page.locator(".mb-labels text")).to_have_count(3)
    visitor.shows(scenario.replace(c1=100))


def test_a_copied_link_opens_the_same_view_for_someone_else(visit, server):
    query = "n=7&m=5&show=gap&bounds=kl,mi&xrange=2,50&ghosts=m=9;delta=0.5"
    visitor = visit(f"/?{query}", permissions=["clipboard-read", "clipboard-write"])
    press(visitor.page, "Share")
    expect(visitor.page.get_by_text("--host 0.0.0.0")).to_be_visible()
    expect(visitor.page.get_by_role("dialog").locator("img")).to_be_visible()
    press(visitor.page, "Copy link")
    expect(visitor.page.get_by_role("button", name="Copied")).to_be_visible()
    other = visit(visitor.page.evaluate("navigator.clipboard.readText()").removeprefix(server))
    other.shows(Scenario(**dict(pair.split("=", 1) for pair in query.split("&"))))
    assert other.zoom() == pytest.approx(visitor.zoom())


def test_a_scenario_file_opens_on_its_page_and_a_bad_one_changes_nothing(visit):
    visitor = visit("/?m=5")
    visitor.page.get_by_text("Save or open a scenario").click()
    upload(visitor.page, b'{"version": 9, "m": 6}')
    expect(visitor.page.get_by_text("newer than this metabounds")).to_be_visible()
    visitor.shows(Scenario(m=5))
    saved = Scenario(page="formulas", n=10**7, sweep="m")
    upload(visitor.page, export(saved, "json"))
    visitor.shows(saved)
    visitor.until(lambda: visitor.query == {"n": "10000000", "sweep": "m"})
    assert "/formulas?" in visitor.page.url


@pytest.mark.parametrize("width, height, theme", [(1280, 720, "dark"), (1920, 1080, "light")])
def test_presentation_mode_fills_the_screen(visit, width, height, theme):
    visitor = visit(
        "/?m=5&controls=delta", viewport={"width": width, "height": height}, color_scheme=theme
    )
    page = visitor.page
    press(page, "Present")
    expect(page.get_by_role("slider")).to_have_count(1)
    visitor.until(lambda: visitor.plot.bounding_box()["height"] > 0.65 * height)
    visitor.until(lambda: visitor.plot.evaluate("p => p.layout?.font.size ?? 0") >= height / 35)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") <= height
    assert not visitor.labels_overlap()
    truth = visitor.plot.evaluate("p => p.data[0].line.color")
    assert truth == {"dark": "#FAFAFA", "light": "#16181D"}[theme]
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


@pytest.mark.parametrize("path", ["/?m=5&drag=delta", "/lessons?lesson=two-sources&step=2"])
def test_a_phone_needs_no_sideways_scrolling(visit, path):
    visitor = visit(path, viewport={"width": 390, "height": 800}, is_mobile=True, has_touch=True)
    visitor.until(visitor.curves)
    assert visitor.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    assert visitor.plot.bounding_box()["width"] > 340
    assert not visitor.labels_overlap()
