"""Servers of this version and of release 0.2.0, and visitors with and without a browser.

`first_visit.py`, `live_drag.py` and `lecture_hall.py` run on both versions. Each has one main
target, and measures only that if it is given `--headline`.
"""

import argparse
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]
from support import server_process  # noqa: E402

RELEASE = "d7bac50"
PLOT = "[data-testid=stMain] .mb-plot:not(.st-key-statement *)"
THREE_PINS = "ghosts=m=20|m=50|delta=0.001"
# A bare address opens on a preset. This query gives the same default setting in both versions.
DEFAULTS = "figure=curves"


@dataclass
class Version:
    """One version of the project, whose files are in `folder`."""

    name: str
    folder: Path

    @cached_property
    def visitor(self):
        """Return the class of visitor without a browser that this version's own tests use."""
        tests = self.folder / "tests"
        sliders = SimpleNamespace(**runpy.run_path(str(tests / "sliders.py")))
        sys.modules["sliders"] = sliders  # `wire.py` imports it, and the versions' messages differ.
        return runpy.run_path(str(tests / "wire.py"))["WireVisitor"]

    def serving(self, script="app.py"):
        """Return a context that gives a fresh server's address and process."""
        quiet = "--logger.hideWelcomeMessage=true"
        command = (sys.executable, "-m", "streamlit", "run", script, quiet, "--server.port")
        return server_process(command, self.folder, {"PYTHONPATH": str(self.folder)})


THIS = Version("This version", ROOT)


def options(runs):
    """Return the command's options. `runs` is how often it measures its headline by default."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("--headline", action="store_true", help="Measure only the main target.")
    parser.add_argument("--runs", type=int, default=runs, help=f"Default: {runs}.")
    return parser.parse_args()


def spread(values, unit="s"):
    """Return the median of some runs and their range, as text."""
    low, median, high = min(values), statistics.median(values), max(values)
    return f"{median:.2f} {unit} ({low:.2f} to {high:.2f} in {len(values)} runs)"


@contextmanager
def versions():
    """Yield this version and the release, which comes from the clone's history."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield THIS, Version("0.2.0", Path(folder))


@contextmanager
def browser():
    """Yield a headless Chromium."""
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def opened(chromium, address):
    """Return a first-time visitor's page, once its first curve is drawn."""
    page = chromium.new_page(viewport={"width": 1280, "height": 720})
    page.goto(address, wait_until="commit")
    page.locator(f"{PLOT} .js-line").first.wait_for(state="attached", timeout=120_000)
    return page
