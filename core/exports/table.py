"""The table under a figure, with the words that say what it holds."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..figures.csv_renderer import csv_of, stacked
from ..figures.print_options import letter
from ..scenario import Scenario
from ..support.errors import InputError
from ..support.wording import DASH
from ..topics.common.exhibit import Exhibit
from ..topics.common.lookup import view_of
from ..topics.common.view import Rows
from .caption import parameters_in_words, sentence
from .subject import Subject

_NUMBER = re.compile(r"-?\d{1,3}(,\d{3})*(\.\d+)?(e-?\d+)?")
_POWER_OF_TEN = re.compile("(×)?10([⁻⁰¹²³⁴-⁹]+)$")


@dataclass(frozen=True)
class Table:
    columns: dict[str, list[str]]  # by heading, as on screen
    title: str
    subject: str
    setting: str
    panel: str = ""  # its figure's letter, if that is one of several


def rows_of(source: Scenario | Exhibit) -> Rows:
    return source.rows if isinstance(source, Exhibit) else view_of(source).rows(source)


def table_of(source: Scenario | Exhibit) -> Table:
    if not (rows := rows_of(source)):
        raise InputError(
            "This figure has no table. Its numbers export as .csv, and its caption as .caption.tex."
        )
    headings = dict.fromkeys(heading for row in rows for heading in row)
    columns = {heading: [row.get(heading, "") for row in rows] for heading in headings}
    if isinstance(source, Exhibit):
        subject = source.table_subject or source.figure.summary
        title, setting = source.figure.title, source.setting
    else:
        view, title = view_of(source), source.title
        subject = (view.table_subject or view.subject)(source)
        setting = parameters_in_words(source, of_table=True)
    return Table(columns, title and sentence(title), sentence(subject), setting)


def tables_of(subjects: Sequence[Subject]) -> list[Table]:
    """Those of the panels that have one."""
    found = [
        replace(table_of(subject.source), panel=letter(place))
        for place, subject in enumerate(subjects)
        if subjects[1:] and rows_of(subject.source)
    ]
    return found or [table_of(subjects[0].source)]


def tables_csv(tables: Sequence[Table]) -> bytes:
    if not tables[0].panel:
        return csv_of(_columns(tables[0]))
    return csv_of(stacked({table.panel: _columns(table) for table in tables}, "Panel"))


def _columns(table: Table) -> dict[str, Sequence[float | str]]:
    """Each row ends with the setting, so that it stays with the row when tables are joined."""
    count = len(next(iter(table.columns.values())))
    columns = {heading: list(map(_value, cells)) for heading, cells in table.columns.items()}
    return {**columns, "Setting": [f"{table.subject} {table.setting}"] * count}


def _value(cell: str) -> float | str:
    """A number such as 1,200 or −2×10⁻⁸ as one that programs read. Other text stays."""
    if cell in ("", DASH):
        return ""
    text = _POWER_OF_TEN.sub(lambda power: f"{'' if power[1] else '1'}e{power[2]}", cell)
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return float(text.replace(",", "")) if _NUMBER.fullmatch(text) else cell
