"""The package, installed away from the checkout."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import ROOT, serving

from metabounds.core.scenario import Scenario
from metabounds.core.topics.lookup import TOPICS

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
RELEASE = ROOT / "tests" / "released" / "0.1.0"


def install(way, folder):
    source, target = folder / "source", folder / "installed"
    junk = shutil.ignore_patterns(".git", ".venv", "*_cache", "__pycache__", "*.egg-info", "build")
    shutil.copytree(ROOT, source, ignore=junk, symlinks=True)
    if way == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "-w", folder, source], check=True)
        [package] = folder.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in ("init -q", "add .", "commit -q --no-gpg-sign -m test"):
            subprocess.run([*git, *words.split()], check=True)
        package = f"git+{source.as_uri()}"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", target, package], check=True)
    shutil.rmtree(source)
    return target


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install("wheel", tmp_path_factory.mktemp("wheel"))


def test_git_installs_the_same_files_as_a_wheel(installed, tmp_path):
    def files(target):
        found = (path for path in (target / "metabounds").rglob("*") if path.is_file())
        return {x.relative_to(target): x.read_bytes() for x in found if x.suffix != ".pyc"}

    from_git = files(install("git", tmp_path))
    assert Path("metabounds/app.py") in from_git
    assert from_git == files(installed)


def test_every_page_and_command_works(visit, installed, tmp_path):
    env = {"PYTHONPATH": str(installed)}
    code = "from metabounds.core.support.assets import PACKAGE; print(PACKAGE)"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert found.strip() == str(installed / "metabounds")
    assert (installed / "metabounds" / ".streamlit" / "config.toml").exists()
    with serving([installed / "bin" / "metabounds", "--port"], cwd=tmp_path, env=env) as address:
        visitor = visit("/?m=5", address)
        visitor.shows(Scenario(m=5))
        for route in (*(page.route for page in TOPICS.values()), "lessons"):
            visitor.page.goto(f"{address}/{route}")
            visitor.until(visitor.curves)
            expect(visitor.page.get_by_test_id("stStatusWidget")).to_have_count(0)
            assert visitor.page.get_by_test_id("stException").count() == 0
        visitor.page.close()
    files = shutil.copytree(RELEASE, tmp_path / "release") / "files"
    for line in (RELEASE / "commands.txt").read_text().splitlines():
        command = [installed / "bin" / "metabounds", *shlex.split(line)]
        subprocess.run(command, cwd=files, env=env, check=True)
