"""Ctrl-C keeps what has finished, and keeps it off standard output."""

import pytest

from metabounds.core.cli import main, training
from metabounds.core.jobs.reports import reports

pytestmark = pytest.mark.slow

RUNS = {
    "regress": "--methods gohp --steps 5 --fit-steps 2 --test-tasks 2",
    "classify": "--methods kl --n 2 --steps 3 --adapt-steps 2 --test-tasks 2 --fresh-tasks 2 "
    "--error-draws 100",
}


@pytest.mark.parametrize("command", RUNS)
def test_finished_seeds_are_printed(command, capsys, monkeypatch):
    def until_the_third_seed(*arguments):
        for report in reports(*arguments):
            yield report
            if "seed 2" in report.stage:
                raise KeyboardInterrupt

    line = [command, *RUNS[command].split(), "--seeds"]
    assert main([*line, "2"]) == 0
    two_seeds = capsys.readouterr().out
    monkeypatch.setattr(training, "reports", until_the_third_seed)
    assert main([*line, "5"]) == 130
    out, err = capsys.readouterr()
    assert out == ""
    assert err.endswith(two_seeds)
    assert "over 2 seeds" in err or "only the first 2 of those seeds" in err
