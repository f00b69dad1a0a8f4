"""Setting up a command's standard output and error.

Either may be closed, or have an encoding that lacks some of our characters. Standard output is for
results alone, so a plugin is kept from writing to it.
"""

import atexit
import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from ..files.plugins import load_plugins
from ..support.user_code import divert_prints


def prepare_streams() -> None:
    """Make both streams safe to print any text to."""
    if sys.stderr is None:  # `print` would then put the notices among the results
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    codecs.register_error("spelled", _spelled)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spelled")


def load_plugins_aside(names: Sequence[str]) -> None:
    """Load these plugins, and send to standard error whatever they print, now or later."""
    if not names:
        return
    divert_prints()
    is_real = sys.stdout is not None and sys.stdout is sys.__stdout__
    if is_real:
        # Compiled code and child processes write to file descriptor 1, so the results leave it.
        results = os.dup(sys.stdout.fileno())
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        sys.stdout = os.fdopen(results, "w", encoding=sys.stdout.encoding, errors="spelled")
    load_plugins(names)
    if is_real:  # the handler that is registered last runs first, and so before any of a plugin's
        atexit.register(_close_results)


def _close_results() -> None:
    """Write out the results, and send any later output to standard error."""
    sys.stdout.flush()
    sys.stdout = sys.stderr


def _spelled(error: UnicodeError) -> tuple[str, int]:
    """χ becomes chi. What is not a Greek letter becomes an escape, such as \\u2264."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    match unicodedata.name(character, "").split():
        case ["GREEK", case, "LETTER", letter]:
            return letter.lower() if case == "SMALL" else letter.title(), error.start + 1
    return character.encode("ascii", "backslashreplace").decode(), error.start + 1
