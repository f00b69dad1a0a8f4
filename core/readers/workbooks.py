"""Reading the sheets of an xlsx workbook as rows of cells, for the module `grids`.

python-calamine parses them. This module keeps it within our limits, and makes it show the errors
and the missing results of formulas, which it would read as empty cells.
"""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..support.errors import InputError

# A cell is text, or in a workbook also a number, a truth value or a date.
Row = Sequence[object]
# This stands in the cell of a formula whose result the workbook does not hold.
UNCALCULATED = "=(not calculated)"

LARGEST_UNPACKED = 200 * 2**20
# The library lays a sheet out as one rectangle, so a stray cell far away could fill the memory.
_MOST_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_ERROR_CELL = re.compile(rb'(<(?:\w+:)?c [^<>]*\bt=)"e"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_FORMULA_CELL = re.compile(
    rb"<(?P<prefix>(?:\w+:)?)c(?P<attributes>(?: [^<>]*)?)>\s*"
    rb"<(?P=prefix)f\b[^<>]*(?:/>|>[^<]*</(?P=prefix)f>)\s*"
    rb"(?:<(?P=prefix)v\b[^<>]*(?:/>|>(?P<value>[^<]*)</(?P=prefix)v>)\s*)?</(?P=prefix)c>"
)
_CELL_TYPE = re.compile(rb' t="\w*"')
_TO_RECALCULATE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
# The built-in errors are here because a wrong offset, name or compression method raises them.
_ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
)
_DAMAGED = "The file is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV."


class Workbook:
    """An xlsx file, in which a formula gives the value that was saved with it.

    The library parses a sheet whole. So it first gets a copy in which each sheet is cut off just
    past `likely_rows` rows, and gets the whole sheets only if the caller reads further.
    """

    def __init__(self, content: bytes, likely_rows: int) -> None:
        self._members = _unpacked(content)
        sheets = _sheets_among(self._members)
        self._tops = {name: _top(xml, likely_rows) for name, xml in sheets.items()}
        self._books: dict[bool, CalamineWorkbook] = {}
        self._sheets: dict[tuple[str, bool], CalamineSheet] = {}

    def visible_sheets(self) -> list[str]:
        """Return the names of the sheets of cells that are not hidden."""
        return [
            sheet.name
            for sheet in self._book(whole=False).sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]

    def rows(self, name: str) -> Iterator[Row]:
        """Yield a sheet's rows from row 1, with the empty ones."""
        done = 0
        for row in _rows(self._sheet(name, whole=False)):
            done += 1
            yield row
        if any(len(xml) < len(self._members[path]) for path, xml in self._tops.items()):
            yield from islice(_rows(self._sheet(name, whole=True)), done, None)

    def merged(self, name: str) -> list[tuple[int, int, int]]:
        """Return each merged cell's leftmost column, from 0, and its first and last row, from 1."""
        ranges = self._sheet(name, whole=False).merged_cell_ranges or ()
        return [(left, top + 1, bottom + 1) for (top, left), (bottom, _) in ranges]

    def _book(self, whole: bool) -> CalamineWorkbook:
        """Return the library's workbook, with whole sheets or with only their tops."""
        if whole not in self._books:
            members = self._members if whole else self._members | self._tops
            with _damage_refused():
                self._books[whole] = CalamineWorkbook.from_filelike(_repacked(members))
        return self._books[whole]

    def _sheet(self, name: str, whole: bool) -> CalamineSheet:
        """Return a sheet, which is parsed only once."""
        if (name, whole) not in self._sheets:
            with _damage_refused():
                self._sheets[name, whole] = self._book(whole).get_sheet_by_name(name)
        return self._sheets[name, whole]


@contextmanager
def _damage_refused() -> Iterator[None]:
    """Turn the many errors that a damaged archive raises into one message."""
    try:
        yield
    except InputError:
        raise
    except (CalamineError, *_ARCHIVE_ERRORS):
        raise InputError(_DAMAGED) from None


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """Yield a sheet's rows, with the empty columns to the left of its first cell."""
    if sheet.start is None:
        return
    margin, done = [""] * sheet.start[1], 0
    try:
        for row in sheet.iter_rows():
            yield [*margin, *row]
            done += 1
    except OverflowError:
        raise InputError(
            f"Row {done + 1} has a duration too long to be read. Format its cell as a number."
        ) from None


def _unpacked(content: bytes) -> dict[str, bytes]:
    """Return the content of each file in the workbook's archive, by its path."""
    with _damage_refused(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
            raise InputError("A workbook may be at most 200 MB when unpacked.")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "The file is a zip file, not an xlsx workbook. Unpack it and give the table "
                "inside, or save the table as xlsx or CSV."
            )
        return {name: archive.read(name) for name in archive.namelist()}


def _sheets_among(members: dict[str, bytes]) -> dict[str, bytes]:
    """Return those files of the archive that are sheets."""
    return {name: xml for name, xml in members.items() if name.startswith("xl/worksheets/")}


def _top(xml: bytes, rows: int) -> bytes:
    """Return a sheet's XML with only its first `rows` + 1 rows.

    The XML that follows the rows, such as the list of merged cells, is kept.
    """
    last = next(islice(_ROW_END.finditer(xml), rows, None), None)
    end = xml.rfind(b"<", 0, xml.rfind(b"sheetData>") + 1)
    return xml[: last.end()] + xml[end:] if last and end > last.end() else xml


def _repacked(members: dict[str, bytes]) -> io.BytesIO:
    """Return these files zipped for the library, with errors and missing results turned into text.

    Raise an InputError if a sheet spans too many cells.
    """
    is_stale = bool(_TO_RECALCULATE.search(members["xl/workbook.xml"]))
    sheets, packed = _sheets_among(members), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            if name in sheets:
                _check_extent(data)
            archive.writestr(name, _with_gaps_shown(data, is_stale) if name in sheets else data)
    packed.seek(0)
    return packed


def _with_gaps_shown(xml: bytes, is_stale: bool) -> bytes:
    """Return a sheet in which #DIV/0! and formulas without a result are text, not empty cells.

    Programs that write formulas without calculating them save 0 or nothing as the result, and ask
    for the workbook to be recalculated. `is_stale` says that this workbook asks for that, and then
    every formula's result is replaced by `UNCALCULATED`.
    """

    def marked(cell: re.Match[bytes]) -> bytes:
        is_text = b't="str"' in cell["attributes"]  # An empty text is a real result.
        if not is_stale and (cell["value"] or is_text):
            return cell[0]
        tag, attributes = cell["prefix"], _CELL_TYPE.sub(b"", cell["attributes"])
        value = b"<%bv>%b</%bv>" % (tag, UNCALCULATED.encode(), tag)
        return b'<%bc%b t="str">%b</%bc>' % (tag, attributes, value, tag)

    if b't="e"' in xml:
        xml = _ERROR_CELL.sub(rb'\1"str"', xml)
    return _FORMULA_CELL.sub(marked, xml) if _FORMULA.search(xml) else xml


def _check_extent(xml: bytes) -> None:
    """Refuse a sheet whose filled cells span too large a rectangle."""
    columns, row = set(), b"0"
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        row = cell[2]
    last = max(columns, key=lambda letters: (len(letters), letters), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    if width * int(row) > _MOST_CELLS:
        raise InputError(
            f"A sheet may span at most {_MOST_CELLS:,} cells, but one reaches column "
            f"{last.decode()} and row {int(row)}. Delete what lies outside the table."
        )
