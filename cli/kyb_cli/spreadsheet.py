"""Tables as people keep them: CSV with any usual separator, or XLSX, under a header in their own words."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from kyb.domain.errors import BadInput, TooLarge

MAX_FILE_BYTES = 20_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 200
HEADER_WITHIN_LINES = 30
SEPARATORS = ",;\t|"

Columns = Mapping[str, Collection[str]]
"""For each field, the other wordings that its header may have."""
_Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    """As they stand in the file, and at least as many as the header has."""
    fields: dict[str, str]
    """The known columns' cells, trimmed. Blank ones are left out."""
    overflows: bool
    """It has more cells than the header, as when a name holds a separator and no quotes."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Row]


def read_table(path: Path, columns: Columns, required: Collection[str]) -> Table:
    """Skips a title above the header, blank rows and repeats of the header."""
    wordings = {_wording(text): field for field, texts in columns.items() for text in (field, *texts)}
    if path.stat().st_size > MAX_FILE_BYTES:
        raise TooLarge(f"{path} is larger than {MAX_FILE_BYTES // 1_000_000} MB; split it.")
    content = path.read_bytes()
    readings = (
        _sheets(path, content) if zipfile.is_zipfile(io.BytesIO(content)) else _splittings(path, content)
    )
    found = [header for lines in readings if (header := _find_header(lines, wordings, required))]
    if not found:
        raise BadInput(
            f"{path} has no header with the column{'s' * (len(required) > 1)} {' and '.join(required)} "
            f"in its first {HEADER_WITHIN_LINES} lines."
        )
    header, lines = max(found, key=lambda reading: sum(_wording(cell) in wordings for cell in reading[0]))
    positions = _positions(path, header, wordings)
    try:
        body = list(islice(lines, MAX_ROWS + 1))
    except csv.Error as error:
        raise BadInput(f"{path} is not valid CSV ({error}); look for a quote that is never closed.") from None
    if len(body) > MAX_ROWS:
        raise TooLarge(f"{path} has more than {MAX_ROWS} rows; split it.")
    rows = (_row(line, cells, len(header), positions) for line, cells in body if cells)
    return Table(header, [row for row in rows if row.cells != header])


def _wording(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _find_header(
    lines: Iterator[_Line], wordings: Mapping[str, str], required: Collection[str]
) -> tuple[list[str], Iterator[_Line]] | None:
    try:
        for _, cells in islice(lines, HEADER_WITHIN_LINES):
            if {wordings.get(_wording(cell)) for cell in cells}.issuperset(required):
                return cells, lines
    except csv.Error:
        pass  # Not the file's separator.
    return None


def _positions(path: Path, header: list[str], wordings: Mapping[str, str]) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, cell in enumerate(header):
        if (field := wordings.get(_wording(cell))) and positions.setdefault(field, position) != position:
            first = header[positions[field]]
            raise BadInput(f"{path}: both {first!r} and {cell!r} could be the {field} column; rename one.")
    return positions


def _row(line: int, cells: list[str], width: int, positions: Mapping[str, int]) -> Row:
    cells = cells + [""] * (width - len(cells))
    fields = {field: text for field, position in positions.items() if (text := cells[position].strip())}
    return Row(line, cells, fields, overflows=len(cells) > width)


def _splittings(path: Path, content: bytes) -> list[Iterator[_Line]]:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: not UTF-8 text. Save it as CSV UTF-8 or as XLSX.") from None
    return [_split(text, separator) for separator in SEPARATORS]


def _split(text: str, separator: str) -> Iterator[_Line]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    return ((reader.line_num, _without_blank_end(cells)) for cells in reader)


def _sheets(path: Path, content: bytes) -> list[Iterator[_Line]]:
    import openpyxl

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            > 10 * MAX_FILE_BYTES
        ):
            raise TooLarge(f"{path} unpacks to more than {MAX_FILE_BYTES // 100_000} MB; split it.")
        sheets = []
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            # Some programs state a wrong size for their sheets.
            sheet.reset_dimensions()  # type: ignore[union-attr]
            rows = islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), 2 * MAX_ROWS)
            sheets.append([_without_blank_end(map(_cell_text, row)) for row in rows])
    except (zipfile.BadZipFile, OSError, LookupError, SyntaxError, TypeError, ValueError):
        raise BadInput(f"{path} is not a readable XLSX workbook. Save it as XLSX or as CSV UTF-8.") from None
    return [enumerate(sheet, start=1) for sheet in sheets]


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _without_blank_end(cells: Iterable[str]) -> list[str]:
    kept = list(cells)
    while kept and not kept[-1].strip():
        kept.pop()
    return kept
