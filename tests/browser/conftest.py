import os
import shutil

import pytest
from browsing import PATIENCE_SECONDS, Visitor
from playwright.sync_api import expect, sync_playwright
from support import serving

_NAMES = ("chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=1000 * PATIENCE_SECONDS)


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    if not path:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No Chromium is on PATH. Install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="session")
def server(chromium):
    with serving() as address:
        yield address


@pytest.fixture
def visit(chromium, server):
    """Opens a path. Any script error, or request to another address, fails the test."""
    visitors = []

    def visit(path, address=server, **context):
        visitors.append(Visitor(chromium, address, path, **context))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.faults == []
