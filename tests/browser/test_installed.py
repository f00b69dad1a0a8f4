"""The package, installed away from the checkout."""

import shutil
import subprocess
import sys

import pytest
from support import ROOT, serving

from core import Scenario

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    junk = shutil.ignore_patterns(".git", ".venv", "*_cache", "__pycache__", "*.egg-info", "build")
    shutil.copytree(ROOT, source, ignore=junk)
    if request.param == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, source], check=True)
        [package] = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in ("init -q", "add .", "commit -q --no-gpg-sign -m test"):
            subprocess.run([*git, *words.split()], check=True)
        package = f"git+{source.as_uri()}"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", target, package], check=True)
    shutil.rmtree(source)
    return target


def test_it_serves_the_dashboard_with_its_assets(visit, installed, tmp_path):
    env = {"PYTHONPATH": str(installed)}
    code = "from metabounds.core.assets import PACKAGE; print(PACKAGE)"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert found.strip() == str(installed / "metabounds")
    assert (installed / "metabounds" / ".streamlit" / "config.toml").exists()
    with serving([installed / "bin" / "metabounds", "--port"], cwd=tmp_path, env=env) as address:
        visitor = visit("/?m=5", address)
        visitor.shows(Scenario(m=5))
        visitor.page.close()
