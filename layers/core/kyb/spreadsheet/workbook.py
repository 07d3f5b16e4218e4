"""XLSX workbooks, in and out, with every cell as text."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, iterparse

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import Cell
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from kyb.domain.errors import BadInput, TooLarge
from kyb.spreadsheet.cells import UNCALCULATED
from kyb.spreadsheet.grid import MAX_COLUMNS, Grid, GridLine, without_controls

MAX_UNPACKED_BYTES = 100_000_000
MAX_SHEET_ROWS = 1_048_576
MAX_MERGED_CELLS = 5_000_000

_XML = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_FORMULA_OR_MERGE = re.compile(rb"[<:](f|mergeCell)[\s/>]")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, LookupError, TypeError, ValueError, AttributeError),
)


def read_workbook(path: Path, content: bytes) -> list[Grid]:
    """The sheets that hold anything. A formula gives the value that was last saved with it."""
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist) > MAX_UNPACKED_BYTES:
            raise TooLarge(f"{path} unpacks to more than {MAX_UNPACKED_BYTES:,} bytes; split it.")
        # openpyxl warns of every style and extension that it leaves out.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [
                Grid(lines, sheet=sheet.title, hidden=sheet.sheet_state != "visible")
                for sheet in book.worksheets
                if (lines := _lines(path, sheet))
            ]
    except _DAMAGE:
        raise BadInput(f"{path} is not a readable XLSX workbook. Save it as XLSX or as CSV UTF-8.") from None


def _lines(path: Path, sheet: Any) -> list[GridLine]:
    # Some programs state a wrong size for their sheets.
    sheet.reset_dimensions()
    uncalculated, merges = _layout(sheet)
    rows = []
    for number, row in enumerate(islice(sheet.iter_rows(), MAX_SHEET_ROWS), start=1):
        cells = [
            UNCALCULATED if (number, column) in uncalculated else _text(cell)
            for column, cell in enumerate(row, start=1)
        ]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS and sheet.sheet_state == "visible":
            raise TooLarge(f"{path} has more than {MAX_COLUMNS} columns.")
        rows.append(cells)
    _fill_merged(path, rows, merges)
    return [GridLine(number, cells) for number, cells in enumerate(rows, start=1) if cells]


def _layout(sheet: Any) -> tuple[set[tuple[int, int]], list[CellRange]]:
    """The formulas that have no saved value, by row and column, and the merged ranges.

    openpyxl's streaming reader tells neither, and its other reader holds every cell of a merge in memory.
    """
    with sheet._get_source() as source:
        xml = source.read()
    uncalculated: set[tuple[int, int]] = set()
    merges: list[CellRange] = []
    if not _FORMULA_OR_MERGE.search(xml):
        return uncalculated, merges
    number = 0
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag == f"{_XML}mergeCell":
            merges.append(CellRange(element.attrib["ref"]))
        elif element.tag == f"{_XML}row":
            number = int(float(element.get("r", number + 1)))
            for place, cell in enumerate(element, start=1):
                if _is_uncalculated(cell):
                    address = cell.get("r")
                    uncalculated.add(coordinate_to_tuple(address) if address else (number, place))
            element.clear()
    return uncalculated, merges


def _is_uncalculated(cell: Element) -> bool:
    value = cell.findtext(f"{_XML}v")
    gave_empty_text = value == "" and cell.get("t") == "str"
    return cell.find(f"{_XML}f") is not None and not value and not gave_empty_text


def _fill_merged(path: Path, rows: list[list[str]], merges: Iterable[CellRange]) -> None:
    """A merged cell fills its first column, in each of its rows that holds something else."""
    merged_cells = 0
    for merge in merges:
        column = merge.min_col - 1
        first, *below = rows[merge.min_row - 1 : merge.max_row] or [[]]
        merged_cells += len(below)
        if merged_cells > MAX_MERGED_CELLS:
            raise TooLarge(f"{path} has more than {MAX_MERGED_CELLS:,} merged cells.")
        if column < len(first):
            for cells in filter(None, below):
                cells += [""] * (column + 1 - len(cells))
                cells[column] = first[column]


def _text(cell: Cell) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format or "")
    return "" if value is None else without_controls(unescape(str(value)))


def _number(value: float, number_format: str) -> str:
    # A percent sign in quotes, or after a backslash, is only a label.
    if re.search(r'(?<!["\\])%', number_format):
        return f"{value * 100:.12g}%"
    # Excel keeps 15 digits. A longer number stays in the exponent form, which tells that it lost some.
    if abs(value) >= 1e15:
        return f"{value:.14E}"
    if value != int(value):
        return str(value)
    shows_zeros = re.fullmatch("0+", number_format)
    return str(int(value)).zfill(len(number_format) if shows_zeros else 0)


def write_workbook(rows: Iterable[Sequence[str]]) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"

    def as_text(text: str) -> Cell:
        cell = WriteOnlyCell(sheet, without_controls(text))
        # The format keeps it text even when someone edits the cell.
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in rows:
        sheet.append([as_text(text) if text else None for text in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
