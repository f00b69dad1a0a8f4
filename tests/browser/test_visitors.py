"""Visitors of one server are kept apart."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect
from wire import WireVisitor

from metabounds.core.scenario import Scenario
from metabounds.core.topics.text.takeaway import curves_takeaway


def test_each_of_many_at_once_gets_their_own_numbers(server):
    async def one(m):
        async with WireVisitor.at(server, query=f"m={m}&n=3&points=3") as visitor:
            await visitor.choose("compare-delta", "0.01")
            return visitor

    async def all_of_them():
        return await asyncio.gather(*map(one, range(1, 9)))

    with ThreadPoolExecutor(1) as pool:  # Playwright has this thread's event loop
        visitors = pool.submit(asyncio.run, all_of_them()).result()
    for m, visitor in enumerate(visitors, 1):
        assert not visitor.errors
        assert not visitor.cached  # .streamlit/config.toml says why
        assert curves_takeaway(Scenario(m=m, n=3, delta=0.01)) in visitor.texts


def test_a_setting_a_title_and_an_upload_stay_with_their_visitor(visit):
    title, name = "<img src=x onerror=alert(1)> **secret** $x$", "*secret* :red[a].csv"
    first = visit("/certify?delta=0.1&title=" + title.replace(" ", "+"))
    upload = {"name": name, "mimeType": "text/csv", "buffer": b"test_loss\n0.1\n0.3\n"}
    first.page.locator(".st-key-tasks-file input[type=file]").set_input_files(upload)
    expect(first.page.locator(".st-key-tools")).to_contain_text("*secret*")
    expect(first.page.locator(".mb-title").first).to_have_text(title)
    second = visit("/certify")
    second.shows(Scenario(page="certify"))
    expect(second.page.get_by_text("A made-up example")).to_be_visible()
    assert "secret" not in second.page.content()
    assert second.query == {}


def test_a_value_that_was_already_on_its_way_is_not_taken_for_a_choice(server):
    async def queries():
        async with WireVisitor.at(server, query="bounds=kl&n=10000") as visitor:
            before = dict(visitor.menus)
            await visitor.choose("compare-n", 50)  # the menu of presets follows
            moved, visitor.menus = visitor.query, before
            await visitor.choose("compare-preset", "n = 10,000")
            return moved, visitor.query

    with ThreadPoolExecutor(1) as pool:  # Playwright holds this thread's event loop
        moved, afterwards = pool.submit(asyncio.run, queries()).result()
    assert "n=50" in moved
    assert afterwards == moved
