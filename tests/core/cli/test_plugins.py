"""A plugin can neither fake a command's exit status nor write among its results."""

import subprocess

import pytest
from support import COMMAND, ROOT

from metabounds.core.cli import main

IMPORTS = "import sys\nfrom metabounds.core import add_bound, add_problem\n"
NOISY = """
import atexit, os, sys
from metabounds.core import add_bound, add_problem
def say(when):
    print("print", when)
    print("stream", when, file=sys.__stdout__)
    os.write(1, f"descriptor {when}\\n".encode())
say("loading")
atexit.register(say, "exiting")
add_bound("mine", lambda x: say("bound") or 0.75)
add_problem("noisy", lambda rng, n, m: say("problem") or (0.25, 0.5, 1, 1))
"""


@pytest.mark.parametrize("command", ["check --seconds 1", "table --problem p --sweep m=1,100"])
@pytest.mark.parametrize(
    "bound, problem",
    [
        ("sys.exit(0)", "(0, 0, 0, 0)"),
        ("sys.exit() if x.m == 1 else 1", "(0, 0, 0, 0)"),
        ("1", "sys.exit(0) if m == 1 else (0, 0, 0, 0)"),
    ],
)
def test_an_exit_is_a_failure(command, bound, problem, tmp_path, scratch_registry, capsys):
    source = f"add_bound('b', lambda x: {bound})\nadd_problem('p', lambda rng, n, m: {problem})"
    (tmp_path / "p.py").write_text(IMPORTS + source)
    assert main([*command.split(), "--bounds=b", f"--plugin={tmp_path / 'p.py'}"]) == 2
    printed, said = capsys.readouterr()
    assert not printed and "raised SystemExit in line" in said


@pytest.mark.slow
def test_whatever_it_prints_goes_to_standard_error(tmp_path):
    (tmp_path / "p.py").write_text(NOISY)
    flags = ["table", "--problem=noisy", "--bounds=mine", f"--plugin={tmp_path / 'p.py'}"]
    done = subprocess.run([*COMMAND, *flags], cwd=ROOT, capture_output=True, text=True, check=True)
    header, row = (line.split(",") for line in done.stdout.splitlines())
    assert dict(zip(header, row, strict=True))["mine"] == "0.75"
    for when in ("loading", "bound", "problem", "exiting"):
        assert all(f"{how} {when}" in done.stderr for how in ("print", "stream", "descriptor"))
