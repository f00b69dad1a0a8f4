"""Exports keep working in a long-lived process whose files the system or the user clears away."""

import os
import subprocess
import sys

from support import ROOT

PROGRAM = """
import os, shutil
from metabounds.core import Scenario, figure
from metabounds.core.exports import export

def files():
    chart = figure(Scenario(m=2, sweep="n=1,3", bounds="kl"))
    choices = [("pdf", "serif"), ("svg", "times")]
    return [export(chart, format, font=font) for format, font in choices]

before = files()
shutil.rmtree(os.environ["TMPDIR"])
assert files() == before
"""


def test_serif_exports_are_the_same_after_the_temporary_and_cache_folders_are_cleared(tmp_path):
    env = os.environ | {"TMPDIR": str(tmp_path), "MPLCONFIGDIR": str(tmp_path / "matplotlib")}
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=ROOT, env=env, check=True)
