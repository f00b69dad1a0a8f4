"""The command loads only the code that it needs, and can be interrupted while it does."""

import os
import signal
import subprocess
import sys

import pytest
from support import COMMAND, ROOT

from metabounds.core.cli import main

SCRIPT = "import sys; from metabounds.core.cli import main; sys.exit(main())"
STARTS = {"module": COMMAND, "installed script": [sys.executable, "-c", SCRIPT]}


def run_with_numpy(source, command, folder):
    """Run a command for which importing NumPy runs this source instead."""
    (folder / "numpy.py").write_text(source)
    return subprocess.run(
        command,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (folder, ROOT)))},
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_load_no_numpy(start, flag, tmp_path):
    done = run_with_numpy("import os; os._exit(7)", [*STARTS[start], flag], tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "metabounds" in done.stdout


INTERRUPTED = """
import signal
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt as error:
    raise ImportError("a compiled library reports it in this way") from error
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("words", [["table"], ["--plugin", "any.py", "table"]])
def test_ctrl_c_during_imports_is_quiet(words, tmp_path):
    # A test runner may have been started with Ctrl-C ignored, and its children inherit that.
    listening = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    done = run_with_numpy(INTERRUPTED, [sys.executable, "-c", listening + SCRIPT, *words], tmp_path)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, "")


def test_ctrl_c_raises_again_once_the_imports_are_done():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert main(["single"]) == 0
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.slow
def test_the_public_names_are_listed_before_they_are_loaded():
    program = """
import sys
import metabounds.core as core
assert set(core.__all__) <= set(dir(core)) and not hasattr(core, "nothing")
assert "numpy" not in sys.modules
from metabounds.core import *
assert all(name in globals() for name in core.__all__)
print(Scenario(page="gibbs").page, figure.__module__, certify.__module__)
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert output.split() == ["gibbs", "metabounds.core.api", "metabounds.core.api"]
