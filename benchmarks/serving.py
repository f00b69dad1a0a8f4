"""A server, and visitors for it with and without a browser. They are the tests' own."""

import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]
from support import server_process, serving  # noqa: E402
from wire import WireVisitor  # noqa: E402

__all__ = ["ROOT", "WireVisitor", "browser", "server_process", "serving"]


@contextmanager
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
