r"""A lesson and its steps, the dialect of Markdown that they are written in, and a step's HTML.

A step has a title, up to three sections (its text, question and answer), and usually a figure,
which is given by a scenario: the checked values of one page's parameters. A section is CommonMark
with tables, LaTeX and placeholders. A placeholder, such as `{kl}`, or `\value{kl}` inside LaTeX,
stands for a computed number. It can also stand for a worked formula, which is a bound's formula
with the numbers put in. `placeholders` looks these up, and `mathematics` draws the LaTeX. A lesson
may come from anyone, so its HTML must run nothing and fetch nothing.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape, unescape
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.texmath import texmath_plugin

from ..scenario import Scenario
from ..support.errors import InputError, quoted
from ..support.workload import Workload
from ..topics.model.quotes import WorkedFormula
from .mathematics import VALUE, formula_html, mathml, with_values, worked_html
from .placeholders import BRACES, Placeholder

MOST_STEPS = 50
LONGEST_TITLE = 100
Section = Literal["text", "question", "answer"]
SECTIONS: tuple[Section, ...] = ("text", "question", "answer")

_PLACEHOLDER_TOKEN = "placeholder"
# These are the types of token that hold LaTeX, each with whether it is displayed on its own line.
_LATEX_TOKENS = {
    "math_inline": False,
    "math_inline_double": True,
    "math_block": True,
    "math_block_eqno": True,
    "amsmath": True,
}
# Inside LaTeX, `{kl.gap}` or `{kl @ n=5}` is almost surely a placeholder that lacks its `\value`.
_MEANT_AS_VALUE = re.compile(r"\{\s*[a-z_]+(\.(gap|env|task|ratio)\s*|[.\w]*\s*@[^{}]*)\}")


@dataclass(frozen=True)
class Step:
    """One screen of a lesson.

    Attributes:
        title: The title as plain text, for menus and messages.
        heading: The title in Markdown, where it can hold mathematics.
        text: The Markdown of the first section. It is empty if the step lacks that section.
        question: The Markdown of the question, or an empty string.
        answer: The Markdown of the answer, or an empty string.
        scenario: The parameters of the figure, and of the numbers that the sections quote.
        revealed: The parameters of the figure once the answer is shown.
        has_figure: Whether a figure is drawn. If not, `scenario` serves only the quoted numbers.
    """

    title: str
    heading: str
    text: str
    question: str
    answer: str
    scenario: Scenario
    revealed: Scenario
    has_figure: bool

    def placeholders(self, current: Scenario | None = None) -> list[Placeholder]:
        """Return the placeholders of all the sections, without computing their values.

        `current` is the scenario that the figure shows now, which only worked formulas follow.
        """
        return [
            Placeholder.parse(inside, self.scenario, current)
            for section in SECTIONS
            for token in _leaves(_SECTION_PARSER.parse(getattr(self, section)))
            for inside in _placeholders_in(token)
        ]

    @property
    def follows_controls(self) -> bool:
        """Return whether the step has a worked formula, which changes when a control is moved."""
        return any(placeholder.follows_controls for placeholder in self.placeholders())

    def workload(self, current: Scenario | None = None) -> Workload:
        """Return the slow computations that the quoted numbers need, and that are not yet cached.

        A page uses this to estimate the wait before it starts on them.
        """
        return Workload.of(
            computation
            for placeholder in self.placeholders(current)
            if placeholder.quote
            for computation in placeholder.quote.needs(placeholder.scenario)
        )

    def faults(self, section: Section) -> Iterator[tuple[str, str]]:
        """Yield each bad placeholder or formula in a section, without computing any number.

        A fault is a pair: a piece of the section's Markdown, by which the caller can find the
        line, and the message for the user.
        """
        for token in _leaves(_SECTION_PARSER.parse(getattr(self, section))):
            is_latex = token.type in _LATEX_TOKENS
            for inside in _placeholders_in(token):
                try:
                    if Placeholder.parse(inside, self.scenario).is_formula and is_latex:
                        raise InputError(f"Write {{{inside}}} outside the mathematics.")
                except InputError as error:
                    yield f"{{{inside}}}", str(error)
            if is_latex:
                yield from _latex_faults(token)


@dataclass(frozen=True)
class Lesson:
    """A lesson that has no faults.

    Attributes:
        title: The title as plain text.
        heading: The title in Markdown.
        steps: The steps, of which there is at least one.
        source: The whole lesson as a Markdown file, which the editor can open.
    """

    title: str
    heading: str
    steps: tuple[Step, ...]
    source: str


def step_html(
    step: Step, section: Section | Literal["title"], current: Scenario | None = None
) -> str:
    """Return a step's title or one of its sections as HTML, with the placeholders filled in.

    The result is empty if the step lacks that section. `assets/lesson.css` styles it, inside an
    element of the class `lesson`.

    The numbers in the sentences always come from the step's scenario, since the words around them
    describe that one. Worked formulas take theirs from `current`, which the figure shows now.
    """
    if section == "title":
        return title_html(step.heading)
    tokens = _SECTION_PARSER.parse(getattr(step, section))
    for token in _leaves(tokens):
        if token.type == _PLACEHOLDER_TOKEN:
            _replace_with_html(token, _placeholder_html(token.content, step.scenario, current))
        elif token.type in _LATEX_TOKENS:
            token.content = with_values(
                token.content, lambda inside: Placeholder.parse(inside, step.scenario).latex()
            )
    return _rendered(tokens)


def title_html(heading: str) -> str:
    """Return a Markdown title as HTML. A title has no placeholders or links, so both stay text."""
    return _rendered(_TITLE_PARSER.parseInline(heading))


def plain_title(heading: str) -> str:
    """Return a Markdown title as plain text, or raise `InputError` if its LaTeX has a fault."""
    text = unescape(re.sub(r"<[^>]*>", "", title_html(heading)))
    # U+2061 is an invisible character that MathML puts between a function and its argument.
    return " ".join(text.replace("\u2061", "").split())


def lesson_parser() -> MarkdownIt:
    """Return a new parser of the lessons' Markdown, which the caller may adjust further.

    The parser leaves raw HTML as text, and reads an image as a link to that image.
    """
    parser = _SafeMarkdown("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.disable("image").use(amsmath_plugin).use(texmath_plugin, delimiters="brackets")
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.block.ruler.before(
        "fence", "display_ends_paragraph", _display_ends_paragraph, {"alt": ["paragraph"]}
    )
    parser.inline.ruler.push(_PLACEHOLDER_TOKEN, _read_placeholder)
    return parser


class _SafeMarkdown(MarkdownIt):
    """A Markdown parser whose links cannot run a script."""

    def validateLink(self, url: str) -> bool:
        """Return whether the address is a web, mail or relative one. Any other stays text."""
        return bool(re.match(r"https?:|mailto:|[^:]*$", url, re.IGNORECASE))


def _read_placeholder(state: StateInline, silent: bool) -> bool:
    """Consume a placeholder or a doubled brace, and return whether the parser stood at one.

    This is an inline rule for markdown-it. With `silent`, the parser is only looking ahead, so the
    rule moves on and produces nothing.
    """
    match = BRACES.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        if match["inside"] is None:
            state.pending += match[0][0]  # A doubled brace stands for a single one.
        else:
            state.push(_PLACEHOLDER_TOKEN, "", 0).content = match["inside"]
    state.pos = match.end()
    return True


def _display_ends_paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    r"""Return whether this line is a lone `$$` or `\[`, which must end the paragraph above it.

    This is a block rule for markdown-it, which asks with `silent` whether a line ends a paragraph.
    The plugins for mathematics then read the formula. Without this rule the formula would stay in
    the paragraph, and any of its lines that began with + or − would start a list.
    """
    start = state.bMarks[line] + state.tShift[line]
    opens_formula = state.src[start : state.eMarks[line]].strip() in ("$$", r"\[")
    return silent and opens_formula


_SECTION_PARSER = lesson_parser()
_TITLE_PARSER = lesson_parser().disable([_PLACEHOLDER_TOKEN, "link", "autolink"])


def _leaves(tokens: Sequence[Token]) -> Iterator[Token]:
    """Yield the tokens in order, with a line of inline content replaced by its children."""
    for token in tokens:
        yield from token.children or [token]


def _placeholders_in(token: Token) -> list[str]:
    """Return the text between the braces of each placeholder that this token holds."""
    if token.type in _LATEX_TOKENS:
        return VALUE.findall(token.content)
    return [token.content] if token.type == _PLACEHOLDER_TOKEN else []


def _latex_faults(token: Token) -> Iterator[tuple[str, str]]:
    """Yield a formula's faults, as `Step.faults` does. A zero stands in for each quoted number."""
    latex = with_values(token.content, lambda inside: "0")
    if meant := _MEANT_AS_VALUE.search(latex):
        yield meant[0], rf"Inside mathematics, write \value before {quoted(meant[0])}."
    try:
        mathml(latex, _LATEX_TOKENS[token.type])
    except InputError as error:
        first_line = token.content.strip().partition("\n")[0]
        yield first_line, str(error)


def _placeholder_html(inside: str, scenario: Scenario, current: Scenario | None) -> str:
    """Return the HTML of the number or formula that the placeholder `{inside}` stands for."""
    placeholder = Placeholder.parse(inside, scenario, current)
    if not placeholder.is_formula:
        return escape(placeholder.text())
    formula = placeholder.value()
    if not isinstance(formula, WorkedFormula):  # A formula in symbols alone is a string of LaTeX.
        return formula_html([str(formula)])
    return worked_html(formula, placeholder.setting_beside(scenario) if formula.numbers else "")


def _replace_with_html(token: Token, html: str) -> None:
    """Change the token in place, so that the renderer writes out `html` without escaping it."""
    token.type, token.content = "html_inline", html


def _rendered(tokens: list[Token]) -> str:
    """Return the HTML of parsed Markdown, with LaTeX as MathML and links that open in a new tab."""
    for token in _leaves(tokens):
        if token.type in _LATEX_TOKENS:
            display = _LATEX_TOKENS[token.type]
            html = mathml(token.content, display)
            _replace_with_html(token, f'<span class="display">{html}</span>' if display else html)
        elif token.type == "text":
            # No-break spaces keep an equation such as "n = 20" on one line.
            token.content = token.content.replace(" = ", "\u00a0=\u00a0")
        elif token.type == "link_open":
            token.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    return str(_SECTION_PARSER.renderer.render(tokens, _SECTION_PARSER.options, {}))
