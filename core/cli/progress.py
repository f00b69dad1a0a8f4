"""A training run in this process, with its progress on standard error."""

import math
import shutil
import sys
import time
from typing import Any

from ..learning.progress import reports
from ..scenario import Scenario
from .flags import notice

_SECONDS_BETWEEN_LINES = {True: 0.1, False: 2.0}  # on a terminal, and in a log


def result_of(function: str, scenario: Scenario, upload: bytes | None = None) -> Any:
    """Ctrl-C gets a notice, and passes on to `main`, which exits with 130."""
    terminal = sys.stderr.isatty()
    width = shutil.get_terminal_size().columns - 1
    shown, result = -math.inf, None
    try:
        try:
            for report in reports(function, scenario, upload):
                result = report.result
                if result is None and time.monotonic() - shown < _SECONDS_BETWEEN_LINES[terminal]:
                    continue
                shown, text = time.monotonic(), f"{report.share:4.0%} {report.stage}"
                if terminal:
                    _overwrite(text, width)
                else:
                    notice(text)
        finally:
            if terminal:
                _overwrite("", width)
    except KeyboardInterrupt:
        notice("Stopped before there was a result.")
        raise
    return result


def _overwrite(text: str, width: int) -> None:
    print(f"\r{text:<{width}.{width}}\r", end="", file=sys.stderr, flush=True)
