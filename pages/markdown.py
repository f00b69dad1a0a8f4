"""Text that Streamlit must not read as Markdown."""

import re

from metabounds.core.bounds.catalogue import BOUNDS
from metabounds.core.scenario.registry import PROBLEMS

_MARKUP = re.compile(r"[!-/:-@\[-`{-~]")
_WORD_JOINER = "\u2060"


def literal(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", text)
    # Links, icons and arrows are found after escapes are undone, so their patterns are broken up.
    return re.sub(
        r"(?<=www)(?=\\\.)|(?<=\\[:@])(?=\S)|(?<=\\[-<>])(?=\\[->=])", _WORD_JOINER, escaped
    )


def with_literal_labels(markdown: str) -> str:
    """For our own Markdown, which may name users' bounds and problems."""
    labels = [bound.label for bound in BOUNDS.values() if bound.is_claimed]
    patterns = [re.escape(x) + r"(?= \(claimed)" for x in labels]
    patterns += [re.escape(x.name) for x in PROBLEMS.values() if x.is_simulated]
    return re.sub("|".join(patterns), lambda x: literal(x[0]), markdown) if patterns else markdown
