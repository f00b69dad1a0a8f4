"""Export the table under a figure, as CSV or for LaTeX.

`table_of` collects the cells as they read on screen, with the sentences that say what they hold.
They come from a scenario, which is the checked values of one page's parameters, or from the
explained figure of a training run or an upload. The CSV turns the cells back into numbers. The
LaTeX table needs the booktabs package, and is fitted to a text width of 6.75 inches by estimating
its cells' widths in ems, which are multiples of the type's size.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from ..figures.csv_renderer import csv_of, stacked
from ..figures.print_options import letter
from ..scenario import Scenario
from ..support.errors import InputError
from ..support.wording import DASH
from ..topics.lookup import view_of
from ..topics.model.view import ExplainedFigure, Rows
from .caption import parameters_in_words, sentence
from .latex_text import LONGEST_WORD, escaped, with_codes
from .subject import Subject

_NUMBER = re.compile(r"-?\d{1,3}(,\d{3})*(\.\d+)?(e-?\d+)?")
_POWER_OF_TEN = re.compile("(×)?10([⁻⁰¹²³⁴-⁹]+)$")


@dataclass(frozen=True)
class Table:
    """A figure's table, with the sentences for its caption.

    Attributes:
        columns: Each column's cells as they read on screen, by heading.
        title: The figure's title as a sentence, which may be empty.
        subject: A sentence that says what the rows hold.
        setting: Sentences that say which parameters or which file gave the numbers.
        panel: The figure's letter, such as "(a)", if it is one of several panels.
    """

    columns: dict[str, list[str]]
    title: str
    subject: str
    setting: str
    panel: str = ""


def rows_of(source: Scenario | ExplainedFigure) -> Rows:
    """Return the rows of a figure's table, each as its cells by heading. There may be none."""
    return source.rows if isinstance(source, ExplainedFigure) else view_of(source).rows(source)


def table_of(source: Scenario | ExplainedFigure) -> Table:
    """Return a figure's table, or raise an `InputError` if it has none."""
    if not (rows := rows_of(source)):
        raise InputError(
            "This figure has no table. You can export its numbers as .csv, and its caption as "
            ".caption.tex."
        )
    headings = dict.fromkeys(heading for row in rows for heading in row)
    columns = {heading: [row.get(heading, "") for row in rows] for heading in headings}
    if isinstance(source, ExplainedFigure):
        subject = source.table_subject or source.figure.summary
        title, setting = source.figure.title, source.setting
    else:
        view, title = view_of(source), source.title
        subject = (view.table_subject or view.subject)(source)
        setting = parameters_in_words(source, of_table=True)
    return Table(columns, title and sentence(title), sentence(subject), setting)


def tables_of(subjects: Sequence[Subject]) -> list[Table]:
    """Return the table of a single figure, or the lettered tables of the panels that have one.

    Raises:
        InputError: If no figure has a table.
    """
    panel_tables = [
        replace(table_of(subject.source), panel=letter(place))
        for place, subject in enumerate(subjects)
        if len(subjects) > 1 and rows_of(subject.source)
    ]
    return panel_tables or [table_of(subjects[0].source)]


def tables_csv(tables: Sequence[Table]) -> bytes:
    """Return the tables as one CSV file, with the letters of any panels in a first column."""
    if not tables[0].panel:
        return csv_of(_csv_columns(tables[0]))
    return csv_of(stacked({table.panel: _csv_columns(table) for table in tables}, "Panel"))


def _csv_columns(table: Table) -> dict[str, Sequence[float | str]]:
    """Return a table's columns with numbers as numbers, and a last column called "Setting".

    The setting is repeated in each row, so that it stays with the row when tables are joined.
    """
    count = len(next(iter(table.columns.values())))
    columns = {heading: list(map(_csv_value, cells)) for heading, cells in table.columns.items()}
    return {**columns, "Setting": [f"{table.subject} {table.setting}"] * count}


def _csv_value(cell: str) -> float | str:
    """Return a cell such as 1,200 or −2×10⁻⁸ as a float, a dash as "", and other text as it is."""
    if cell in ("", DASH):
        return ""
    text = _POWER_OF_TEN.sub(lambda power: f"{'' if power[1] else '1'}e{power[2]}", cell)
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return float(text.replace(",", "")) if _NUMBER.fullmatch(text) else cell


# Widths are in ems of the table's type, and are those of an 11 pt document, the larger usual size.
_PAGE_WIDTHS = {"small": 48.0, "footnotesize": 52.0, "scriptsize": 57.0}
_PADDING = 0.45  # A column has this much space on each side.
_SHORT_CELL = 9.0  # A cell up to this wide is wrapped only as a last resort.
_MOST_LINES = 36  # One float holds this many lines, since it cannot break across pages.
# A character takes the width of the first pattern that it matches.
_CHARACTER_WIDTHS = (
    (re.compile(r"[ .,:;'!|()\[\]fijlrst⁰¹²³⁴-⁹₀-₉]"), 0.39),
    (re.compile(r"[0-9a-ln-vx-z–]"), 0.53),
    (re.compile(r"[^MW%—∞]"), 0.83),
)
_WIDEST_CHARACTER = 1.05


@dataclass(frozen=True)
class _Column:
    """One column of a LaTeX table, which can estimate how wide it must be."""

    heading: str
    cells: Sequence[str]

    @property
    def is_numeric(self) -> bool:
        """Return whether no cell holds a letter. Such a column is aligned to the right."""
        return not any(map(str.isalpha, "".join(self.cells)))

    @property
    def full_width(self) -> float:
        """Return the width at which neither the heading nor any cell wraps."""
        return max(map(_width, (self.heading, *self.cells)))

    def least_width(self, short: float) -> float:
        """Return the width of the column's widest piece that must not be broken.

        Such a piece is a word, a numeric cell, or a cell that is at most `short` wide. A very long
        word may break anywhere, so only its first few characters count.
        """
        words = [word for text in (self.heading, *self.cells) for word in text.split()]
        pieces = [word if len(word) <= LONGEST_WORD else word[:8] for word in words]
        pieces += [cell for cell in self.cells if self.is_numeric or _width(cell) <= short]
        return max(map(_width, pieces), default=0)


def latex_table(table: Table, with_math: bool = False) -> str:
    """Return a table as LaTeX, with its title, subject and setting in the caption.

    A long table is cut into several floats, each with the headings. If `with_math` is set, text
    between $ signs stays a formula.
    """
    columns = [_Column(*column) for column in table.columns.items()]
    size, widths = _layout(columns)
    sides = "".join("r" if column.is_numeric else "l" for column in columns)

    def line(texts: Sequence[str], anchor: str) -> str:
        cells = (
            _latex_cell(*cell, anchor, with_math) for cell in zip(texts, sides, widths, strict=True)
        )
        return "    " + " & ".join(cells) + r" \\"

    lines = [r"% Needs \usepackage{booktabs}, and amssymb for rare symbols in a title."]
    for place, rows in enumerate(
        _split_into_floats(list(zip(*table.columns.values(), strict=True)), widths)
    ):
        ending = "Continued." if place else with_codes(table.setting)
        caption = f"{table.panel} {table.title} {table.subject} {ending}"
        lines += [
            r"\begin{table*}",
            rf"  \centering\{size}\setlength{{\tabcolsep}}{{{_PADDING}em}}\sloppy",
            rf"  \caption{{{escaped(caption, with_math)}}}\smallskip",
            rf"  \begin{{tabular}}{{{sides}}}",
            r"    \toprule",
            line(list(table.columns), "b"),
            r"    \midrule",
            *(line(row, "t") for row in rows),
            r"    \bottomrule",
            r"  \end{tabular}",
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def _layout(columns: Sequence[_Column]) -> tuple[str, list[float]]:
    """Return the name of a LaTeX type size, and the columns' widths, at which a table fits.

    The widest columns wrap first. Then the type shrinks, and only then do short cells wrap. If
    nothing fits, the narrowest layout is returned.
    """
    for short, (size, page) in product((_SHORT_CELL, 0), _PAGE_WIDTHS.items()):
        ranges = [(column.least_width(short), column.full_width) for column in columns]
        for limit in range(math.ceil(page), 0, -1):
            widths = [max(least, min(full, limit)) for least, full in ranges]
            if sum(widths) + 2 * _PADDING * len(widths) <= page:
                return size, widths
    return size, widths


def _latex_cell(text: str, side: str, width: float, anchor: str, with_math: bool) -> str:
    """Return one cell as LaTeX, in a paragraph box if it is wider than its column.

    `side` is "l" or "r", for its alignment. `anchor` is "t" or "b", and says whether the top or the
    bottom line of a wrapped cell is level with its row.
    """
    # After the \\ of the row above, LaTeX would read [ and * as part of that command.
    guard = "{}" if text.startswith(("[", "*")) else ""
    written = guard + escaped(text, with_math)
    if _width(text) <= width:
        return written
    ragged = r"\raggedleft" if side == "r" else r"\raggedright"
    return rf"\parbox[{anchor}]{{{width:.1f}em}}{{{ragged}\strut {written}\strut}}"


def _split_into_floats(
    rows: Sequence[Sequence[str]], widths: Sequence[float]
) -> list[list[Sequence[str]]]:
    """Return the rows in groups that each fit on a page, counting the lines of wrapped cells."""
    floats: list[list[Sequence[str]]] = [[]]
    lines_used = 0
    for row in rows:
        height = max(math.ceil(_width(text) / x) for text, x in zip(row, widths, strict=True))
        if lines_used and lines_used + height > _MOST_LINES:
            floats.append([])
            lines_used = 0
        floats[-1].append(row)
        lines_used += height
    return floats


def _width(text: str) -> float:
    """Return a generous estimate of the width in Computer Modern, which is wider than Times."""
    return sum(
        next((width for pattern, width in _CHARACTER_WIDTHS if pattern.match(x)), _WIDEST_CHARACTER)
        for x in text
    )
