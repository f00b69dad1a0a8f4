"""Templates of LaTeX formulas, which can be filled with either symbols or numbers.

In a template, `<n>` stands for the value named n, and ` * ` for a product. So one text gives a
bound's formula both as the paper prints it and with the current numbers put in. The symbols
are filled in here, and the numbers in `topics/model/quotes.py`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

PLACEHOLDER = re.compile(r"<(\w+)>")


@dataclass(frozen=True)
class Quantity:
    """A helper quantity that a formula uses, and that is defined under it after "where".

    Attributes:
        symbol: Its symbol in LaTeX.
        definition: A template that defines it, or "" if the symbol explains itself.
    """

    symbol: str
    definition: str = ""


# Any template may use `<kl_total>`, the environment's KL divergence plus those of all n tasks.
KL_TOTAL = {"kl_total": Quantity(r"\Sigma", "<kl_env> + <n> * <kl_task>")}


def in_symbols(template: str, symbols: Mapping[str, str]) -> str:
    """Return the template as LaTeX, with each name's symbol and a thin space for each product."""
    text = PLACEHOLDER.sub(lambda match: f"{{{symbols[match[1]]}}}", template)
    return text.replace(" * ", r"\,")


def aligned(rows: list[str], where: tuple[str, ...]) -> str:
    """Return a LaTeX `aligned` block of these rows, followed by the definitions in `where`.

    Each of the `rows` must already contain its alignment mark, &.
    """
    opening = r"\text{where }"
    defined = [f"{'' if place else opening}&{row}" for place, row in enumerate(where)]
    return r"\begin{aligned}" + r" \\[0.5em] ".join(rows + defined) + r"\end{aligned}"
