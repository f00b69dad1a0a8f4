"""Find and check the formulas that stand between $ signs in a title or a label.

With the print option `math`, Matplotlib sets these with its own mathtext, which needs no TeX. The
LaTeX exports check their formulas here too. This module also holds the lock that lets only one
thread use Matplotlib at a time, since the server draws for several visitors.
"""

import re
from threading import RLock

from matplotlib.cbook import is_math_text
from matplotlib.mathtext import MathTextParser

from ...support.errors import InputError, quoted

FORMULA = re.compile(r"((?<!\\)\$.*?(?<!\\)\$)")
# Matplotlib's rcParams, its font objects and its parser of formulas are global.
MATPLOTLIB_LOCK = RLock()
_PARSER = MathTextParser("path")


def split_at_formulas(text: str) -> list[str]:
    """Return a text's pieces, with plain words at even indices and $formulas$ at odd ones.

    A text with an odd number of $ signs is one piece of plain words.
    """
    return FORMULA.split(text) if is_math_text(text) else [text]


def check_formula(text: str) -> None:
    """Raise an `InputError` that names the mistake, if Matplotlib cannot typeset this text."""
    try:
        with MATPLOTLIB_LOCK:
            _PARSER.parse(text)
    except ValueError as error:
        cause = str(error).rpartition("Exception: ")[2].partition("  (at char")[0].strip()
        raise InputError(f"{quoted(text)} cannot be typeset: {cause}.", "math") from None
    except RecursionError:
        raise InputError(f"{quoted(text)} is nested too deeply to be typeset.", "math") from None
