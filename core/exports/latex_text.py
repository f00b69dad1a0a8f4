"""Escape any text so that pdfLaTeX prints it as it reads, for exported captions and tables.

The pylatexenc library converts most characters. This module adds the cases in which its result
would print wrongly or need further packages, such as superscripts, accents and fractions. A
character that pdfLaTeX cannot print is refused by name, so that an export never fails to compile.
"""

import re
import unicodedata
from typing import NoReturn

from pylatexenc import latexencode

from ..support.errors import InputError, quoted

LONGEST_WORD = 20  # A word with more characters than this may be broken anywhere.
# These commands replace pylatexenc's. LaTeX's default font prints these ASCII characters wrongly,
# such as < as ¡. For the symbols, pylatexenc picks a font that often exists only as bitmaps.
_PREFERRED = {
    "<": r"\textless",
    ">": r"\textgreater",
    "|": r"\textbar",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave",
    "×": r"\ensuremath{\times}",
    "÷": r"\ensuremath{\div}",
    "·": r"\ensuremath{\cdot}",
    "→": r"\ensuremath{\to}",
    "√": r"\ensuremath{\surd}",
    "′": r"\ensuremath{{}^{\prime}}",
    **{x: rf"\textcommabelow{{{base}}}" for x, base in zip("ȘșȚț", "SsTt", strict=True)},
}
# These combining accents, such as an estimate's hat or a mean's bar, become mathematical ones.
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot"}
_FRACTION = re.compile("[¼-¾⅐-⅞]")
# The commands for these exist only in the T1 font encoding, which a document need not use.
_ONLY_IN_T1 = "«»‹›‚„ÐðÞþĄąĐđĘęĮįŊŋŲų˛"
# pylatexenc knows these, but its commands for them need more packages than amssymb.
_UNAVAILABLE = re.compile(
    "[\u0400-\u052f"  # Cyrillic
    "\U0001d468-\U0001d503\U0001d552-\U0001d56b\U0001d7d8-\U0001d7e1"  # some mathematical alphabets
    "ŉƕƞəɛɸʔʞΐϒ\u2011ℋℐℒℛℬℰℱℳ↜↝⇅⇵∟∬∭∯-∱∻∾≆≋≌≙≛≸≹⊧⊨⊫⊶⊷⊹⊾⋘⋙⋨⋰⌆⌕♩♭-♯⨏⨖]"
)
_RAISED = re.compile("[⁰¹²³⁴-⁾ⁱⁿᵀᵏᵐᵗ]+")
_LOWERED = re.compile("[₀-₎ₐ-ₓₕ-ₜᵢ-ᵥⱼ]+")
# This matches the first of two characters that TeX would join into one, as it does with -- and ''.
_LIGATURE = re.compile("-(?=-)|'(?=')")


def escaped(text: str, math: bool = False) -> str:
    """Return a text as LaTeX. With `math`, a formula between $ signs stays a formula.

    Each run of whitespace becomes one space, and whitespace at either end is dropped.

    Raises:
        InputError: If pdfLaTeX lacks one of the characters, or a formula has a mistake.
    """
    if not math:
        return _plain_text(text)
    # This import loads Matplotlib, which is slow.
    from ..figures.paper.formulas import check_formula, split_at_formulas

    written = ""
    for place, piece in enumerate(split_at_formulas(text)):
        if place % 2:  # The odd pieces are the formulas, with their $ signs.
            check_formula(piece)  # This also refuses commands that read files or define macros.
            written += "".join(x if x.isascii() else f"{{{_plain_text(x)}}}" for x in piece)
        else:
            # Converting word by word keeps the spaces next to a formula.
            written += " ".join(map(_plain_text, piece.split(" ")))
    return " ".join(written.split())


def with_codes(text: str) -> str:
    """Return a text with a code such as [U+5143] for each character that pdfLaTeX lacks.

    This is for the names in an uploaded file. Refusing those would not help, since the user cannot
    change them on the page. The result still needs to be `escaped`.
    """

    def itself_or_code(character: str) -> str:
        try:
            _plain_text(character)
        except InputError:
            return f"[U+{ord(character):04X}]"
        return character

    return "".join(map(itself_or_code, unicodedata.normalize("NFC", text)))


def _plain_text(text: str) -> str:
    """Return a text without formulas as LaTeX, with very long words allowed to break anywhere."""
    words = unicodedata.normalize("NFC", text).split()
    return " ".join(
        r"\allowbreak{}".join(map(_ENCODER.unicode_to_latex, word))
        if len(word) > LONGEST_WORD
        else _ENCODER.unicode_to_latex(word)
        for word in words
    )


def _special_case(text: str, at: int) -> tuple[int, str] | None:
    """Return how many characters from index `at` we convert ourselves, and their LaTeX.

    pylatexenc calls this at each position, and uses its own table if the result is None.
    """
    character = text[at]
    for pattern, sign in ((_RAISED, "^"), (_LOWERED, "_")):
        if run := pattern.match(text, at):
            plain = unicodedata.normalize("NFKC", run[0]).replace("−", "-")
            return len(run[0]), rf"\ensuremath{{{{}}{sign}{{{plain}}}}}"
    if character.isalpha() and (accent := _ACCENTS.get(text[at + 1 : at + 2])):
        return 2, rf"\ensuremath{{\{accent}{{{_accented(character)}}}}}"
    if _FRACTION.match(character):
        above, below = unicodedata.normalize("NFKC", character).split("⁄")
        return 1, rf"\ensuremath{{\frac{{{above}}}{{{below}}}}}"
    if _LIGATURE.match(text, at):
        return 1, character + "{}"
    if _UNAVAILABLE.match(character):
        _refuse(character)
    if character in _ONLY_IN_T1:
        return 1, rf"{{\fontencoding{{T1}}\selectfont{latexencode.unicode_to_latex(character)}}}"
    return (1, _PREFERRED[character]) if character in _PREFERRED else None


def _accented(letter: str) -> str:
    """Return a letter as it goes under an accent: a variable if it is ASCII, and otherwise text."""
    return letter if letter.isascii() else rf"\mbox{{{_ENCODER.unicode_to_latex(letter)}}}"


def _refuse(character: str) -> NoReturn:
    """Raise the `InputError` that names a character which pdfLaTeX cannot print."""
    raise InputError(
        f"pdfLaTeX cannot set the character {quoted(character)}. Take it out of the title or the "
        "label, or export this as CSV or plain text.",
        "title",
    )


_ENCODER = latexencode.UnicodeToLatexEncoder(
    conversion_rules=[
        latexencode.UnicodeToLatexConversionRule(latexencode.RULE_CALLABLE, _special_case),
        "defaults",
    ],
    unknown_char_policy=_refuse,
    unknown_char_warning=False,
)
