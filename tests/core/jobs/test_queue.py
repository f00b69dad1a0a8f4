"""The queue of training runs, with real worker processes."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import ROOT

from metabounds.core import InputError
from metabounds.core.jobs.queue import ABANDONED, STOPPED, Presence, Queue
from metabounds.core.jobs.reports import reports
from metabounds.core.scenario import Scenario
from metabounds.core.topics.regression.run import run as regress

pytestmark = pytest.mark.slow

SHORT = Scenario(page="regression", steps=20, fit_steps=3, test_tasks=2)
ENDLESS = SHORT.replace(steps=10**7)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")


@pytest.fixture
def submit():
    queue, runs = Queue(workers=1, places=2, patience=0.2), []

    def submit(scenario, function=regress, **options):
        runs.append(queue.submit(function, scenario, **options))
        return runs[-1]

    submit.place = queue.place
    yield submit
    for run in runs:
        run.stop()
        assert run.ended.wait(60)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def test_runs_wait_their_turn_and_give_what_this_process_gives(submit):
    first, second, third = submit(ENDLESS), submit(ENDLESS), submit(SHORT)
    with pytest.raises(InputError, match="busy"):
        submit(SHORT)
    until(lambda: first.latest)
    assert [submit.place(run) for run in (first, second, third)] == [0, 1, 2]
    second.stop()
    until(lambda: submit.place(third) == 1)
    assert second.pid is third.pid is None
    first.stop()
    assert third.ended.wait(60)
    assert (first.failure, first.finished, third.failure) == (STOPPED, False, "")
    *_, here = reports(regress, SHORT)
    assert third.latest.result.scores["gohp"].rmse == here.result.scores["gohp"].rmse


@on_linux
def test_a_worker_is_modest_and_ends_when_abandoned(submit, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    visitors = ["one"]
    run = submit(ENDLESS, presence=lambda: Presence.HERE if visitors else Presence.GONE)
    until(lambda: run.latest)
    assert os.getpriority(os.PRIO_PROCESS, run.pid) == min(os.nice(0) + 5, 19)
    assert b"OPENBLAS_NUM_THREADS=1" in Path(f"/proc/{run.pid}/environ").read_bytes()
    assert os.environ["OPENBLAS_NUM_THREADS"] == "2"
    visitors.clear()
    assert run.ended.wait(60)
    assert run.failure == ABANDONED
    assert not is_running(run.pid)


def test_a_sleepers_run_goes_on_until_its_place_is_needed(submit):
    asleep = submit(ENDLESS, presence=lambda: Presence.ASLEEP)
    assert not asleep.ended.wait(0.6)
    assert submit(SHORT).ended.wait(60)
    assert asleep.failure == ABANDONED


@on_linux
def test_each_failure_has_its_message_and_frees_its_place(submit):
    killed = submit(ENDLESS)
    diverged = submit(SHORT.replace(learning_rate=1e6))
    crashed = submit(SHORT, divmod)  # it takes no scenario
    until(lambda: killed.latest)
    os.kill(killed.pid, signal.SIGKILL)
    assert crashed.ended.wait(60)
    assert "killed (signal 9)" in killed.failure
    assert "diverged" in diverged.failure
    assert "died before it had a result" in crashed.failure


@on_linux
def test_a_worker_dies_with_its_server():
    code = f"""
import time
from metabounds.core import Scenario
from metabounds.core.jobs.queue import QUEUE
from metabounds.core.topics.regression.run import run
run = QUEUE.submit(run, {ENDLESS!r})
while run.active and not run.latest:
    time.sleep(0.02)
print(run.pid, flush=True)
time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as server:
        pid = int(server.stdout.readline())
        was_running = is_running(pid)
        server.kill()
    assert was_running
    until(lambda: not is_running(pid))
