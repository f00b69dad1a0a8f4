"""Output that cannot be finished."""

import errno
import json
import os
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, ROOT

from metabounds.core.cli import main

FAILURES = {
    "Ctrl-C": (KeyboardInterrupt(), 130, ""),
    "a full disk": (OSError(errno.ENOSPC, "No space left on device"), 2, "No space left"),
    "an unwritable folder": (
        PermissionError(errno.EACCES, "Permission denied"),
        2,
        "Permission denied",
    ),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_an_export_that_stops_halfway_leaves_the_old_file(failure, tmp_path, monkeypatch, capsys):
    error, status, message = FAILURES[failure]
    path, write = tmp_path / "figure.csv", Path.write_bytes
    path.write_text("old")

    def write_half(self, content):
        write(self, content[: len(content) // 2])
        raise error

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert main(["figure", "-o", str(path), "--page", "formulas"]) == status
    assert message in capsys.readouterr().err
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("figure.csv", "old")]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_named():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, "formula"], cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 1
    assert done.stderr.endswith("The results cannot be written: No space left on device.\n")


posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes and signals")


def test_help_fits_a_narrow_encoding():
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    text = subprocess.check_output([*COMMAND, "--help"], cwd=ROOT, env=env).decode("cp1252")
    assert "chi*" in text


@posix
def test_only_a_command_that_prints_needs_standard_output(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdout", None)
    monkeypatch.setattr("metabounds.core.cli.serve._become", lambda command: None)
    assert main(["figure", "-o", str(tmp_path / "a.json")]) == main(["serve"]) == 0
    assert main(["formula"]) == 2
    assert "Standard output is closed" in capsys.readouterr().err


@posix
def test_a_pipe_or_standard_output_is_written_to(tmp_path, capfd):
    pipe, link = tmp_path / "pipe.json", tmp_path / "link.json"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert main(["figure", "-o", str(pipe), "--n", "7"]) == 0
        assert json.loads(reader.read())["n"] == 7
    assert pipe.is_fifo()
    link.symlink_to("/dev/stdout")
    assert main(["figure", "-o", str(link), "--n", "8"]) == 0
    assert json.loads(capfd.readouterr().out)["n"] == 8


@posix
def test_a_replaced_file_keeps_its_link_and_permissions(tmp_path):
    file, link, loop = (tmp_path / f"{name}.json" for name in ("file", "link", "loop"))
    file.touch(0o600)
    link.symlink_to(file)
    loop.symlink_to(loop)
    assert main(["figure", "-o", str(link), "--n", "7"]) == 0
    assert (json.loads(file.read_text())["n"], file.stat().st_mode & 0o777) == (7, 0o600)
    assert main(["figure", "-o", str(loop)]) == 2
