"""Helpers that several test modules share."""

import argparse
import json
import os
import shlex
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from metabounds.core import BOUNDS
from metabounds.core.cli.reading import add_result_flags, choices_from
from metabounds.core.readers.questions import Choices
from metabounds.core.readers.results import ROLES, read_results

ROOT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-m", "metabounds.core.cli"]
ALL_BOUNDS = tuple(BOUNDS)


def table_bytes(header, rows, separator=","):
    return "\n".join([header, *(separator.join(map(str, row)) for row in rows)]).encode()


def flagged(flags, roles=ROLES):
    """Return the choices that these flags of `certify` make."""
    parser = argparse.ArgumentParser()
    add_result_flags(parser)
    parser.add_argument("--features")
    return choices_from(parser.parse_args(shlex.split(flags)), roles)


def read_tasks(content, choices=None):
    """Return the training tasks in a table."""
    return read_results(content, replace(choices or Choices(), kind="training")).tasks


def reference(name):
    """Cases computed by an independent implementation."""
    return json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_text())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def fetch(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, timeout=10) as response:
        return response.read()


@contextmanager
def serving(*args, **kwargs):
    with server_process(*args, **kwargs) as (address, _):
        yield address


@contextmanager
def server_process(command=(*COMMAND, "serve", "--port"), cwd=ROOT, env=None, port=None):
    """A fresh server's address and process. The port is added to the command."""
    port = port or free_port()
    env = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | (env or {})
    server = subprocess.Popen([*command, str(port)], cwd=cwd, env=env)
    try:
        address = f"http://127.0.0.1:{port}"
        for _ in range(600):
            assert server.poll() is None, "the server stopped"
            try:
                fetch(f"{address}/_stcore/health")
                break
            except OSError:
                time.sleep(0.1)
        yield address, server
    finally:
        server.kill()
        server.wait()
