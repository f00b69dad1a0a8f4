"""The package has one name, and the core stands alone."""

import ast
import shutil
import subprocess
import sys
import sysconfig

import pytest
from streamlit.testing.v1 import AppTest
from support import ROOT

from metabounds.core import add_bound


def test_the_core_imports_no_streamlit_and_no_plotting_library():
    code = (
        "import sys, metabounds.core as core, metabounds.core.cli;"
        "core.figure(core.Scenario(m=2)); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "metabounds.core.topics" in loaded
    assert not {"streamlit", "plotly", "matplotlib", "pandas", "networkx", "core"} & set(loaded)


def test_a_bound_added_in_python_reaches_the_dashboard(scratch_registry):
    add_bound("quarter", lambda x: (0.25, 0), "A quarter more")
    app = AppTest.from_string("from app import main\nmain()", default_timeout=60)
    app.query_params.update(m="2", bounds="quarter")
    app.run()
    assert not app.exception
    assert not app.error
    assert any("A quarter more (claimed)" in text.value for text in app.markdown)


@pytest.mark.slow
def test_a_bare_clone_runs_the_app_and_a_worker(tmp_path):
    clone = tmp_path / "any name"
    for folder in ("core", "pages", "assets"):
        shutil.copytree(ROOT / folder, clone / folder)
    for file in ("app.py", "metabounds.py"):
        shutil.copy(ROOT / file, clone)
    code = """
import app
from metabounds import core
from metabounds.core.jobs.queue import QUEUE
from metabounds.core.topics.regression.run import run
job = QUEUE.submit(run, core.Scenario(page="regression", steps=1, fit_steps=1, test_tasks=1))
assert job.ended.wait(60) and job.finished, job.failure
print(core.__file__)
"""
    # -S leaves out the editable install, which would lead back to the checkout.
    env = {"PYTHONPATH": sysconfig.get_path("purelib")}
    found = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=clone, env=env)
    assert found.decode().strip() == str(clone / "core" / "__init__.py")


def test_the_benchmarks_import_names_that_exist():
    """They take too long to run here, and would otherwise go stale unnoticed."""
    wanted = [
        (node.module, name.name)
        for path in (ROOT / "benchmarks").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("metabounds")
        for name in node.names
    ]
    assert wanted
    assert [x for x in wanted if not hasattr(__import__(x[0], fromlist=[x[1]]), x[1])] == []
