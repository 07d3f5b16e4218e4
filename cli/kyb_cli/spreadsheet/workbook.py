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

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import Cell

from kyb.domain.errors import BadInput, TooLarge

MAX_UNPACKED_BYTES = 100_000_000
MAX_SHEET_ROWS = 1_048_576

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, LookupError, TypeError, ValueError, AttributeError),
)


def read_workbook(path: Path, content: bytes, max_columns: int) -> dict[str, list[list[str]]]:
    """The visible sheets' rows, by title. A formula gives the value that was last saved with it."""
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist) > MAX_UNPACKED_BYTES:
            raise TooLarge(f"{path} unpacks to more than {MAX_UNPACKED_BYTES:,} bytes; split it.")
        # openpyxl warns of every style and extension that it leaves out.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            return {sheet.title: _rows(path, sheet, max_columns) for sheet in visible}
    except _DAMAGE:
        raise BadInput(f"{path} is not a readable XLSX workbook. Save it as XLSX or as CSV UTF-8.") from None


def _rows(path: Path, sheet: Any, max_columns: int) -> list[list[str]]:
    # Some programs state a wrong size for their sheets.
    sheet.reset_dimensions()
    rows = []
    for row in islice(sheet.iter_rows(), MAX_SHEET_ROWS):
        cells = [_text(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > max_columns:
            raise TooLarge(f"{path} has more than {max_columns} columns.")
        rows.append(cells)
    return rows


def _text(cell: Cell) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    # Excel keeps 15 digits. A longer number stays in the exponent form, which tells that it lost some.
    if isinstance(value, int | float) and abs(value) >= 1e15:
        return f"{value:.14E}"
    if isinstance(value, int | float) and value == int(value):
        shows_zeros = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(shows_zeros[0]) if shows_zeros else 0)
    return "" if value is None else str(value)


def write_workbook(rows: Iterable[Sequence[str]]) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"

    def as_text(text: str) -> Cell:
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", text))
        # The format keeps it text even when someone edits the cell.
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in rows:
        sheet.append([as_text(text) if text else None for text in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
