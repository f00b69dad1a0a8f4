"""Escaping for users' text, which Streamlit would otherwise read as Markdown.

Streamlit draws nearly every label and message as Markdown. A file's name or a bound's label could
then become a link, an icon or a formula, so pages pass such text through this module first.
"""

import re

from metabounds.core.bounds.catalogue import BOUNDS
from metabounds.core.scenario.registry import PROBLEMS

_MARKUP = re.compile(r"[!-/:-@\[-`{-~]")
_WORD_JOINER = "\u2060"


def literal(text: str) -> str:
    """Return the text escaped, so that Streamlit shows every character as it was written."""
    escaped = _MARKUP.sub(r"\\\g<0>", text)
    # Links, icons and arrows are found after escapes are undone, so their patterns are broken up.
    return re.sub(
        r"(?<=www)(?=\\\.)|(?<=\\[:@])(?=\S)|(?<=\\[-<>])(?=\\[->=])", _WORD_JOINER, escaped
    )


def with_literal_labels(markdown: str) -> str:
    """Return Markdown that we wrote, with any names of users' bounds and problems escaped."""
    labels = [bound.label for bound in BOUNDS.values() if bound.is_claimed]
    patterns = [re.escape(x) + r"(?= \(claimed)" for x in labels]
    patterns += [re.escape(x.name) for x in PROBLEMS.values() if x.is_simulated]
    return re.sub("|".join(patterns), lambda x: literal(x[0]), markdown) if patterns else markdown
