"""Tables as people keep them: CSV with any usual separator, or XLSX, under a header in their own words."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from anyascii import anyascii

from kyb.domain.errors import BadInput, TooLarge
from kyb_cli.files import read_file
from kyb_cli.output import error_console, plain

MAX_FILE_BYTES = 20_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 200
HEADER_WITHIN_LINES = 30
SEPARATORS = ",;\t|"

Columns = Mapping[str, Collection[str]]
"""For each field, the wordings that its header may have besides the field's name."""

_UNCLOSED = "The row has a quote that is never closed."
_OVERFLOWS = "The row has more cells than the header; put quotes round a name with a comma."


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    """As they stand in the file, one for each column."""
    fields: dict[str, str]
    """The known columns' cells, trimmed. Blank ones are left out."""
    fault: str | None = None
    """Why its cells may not be under the right columns."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    positions: dict[str, int]
    """Of the known columns, by field."""
    rows: list[Row]
    from_excel: bool
    """It is a workbook, or has the byte-order mark without which Excel misreads UTF-8."""


@dataclass(frozen=True)
class _Reading:
    """A workbook's sheet, or a text as one separator splits it."""

    rows: Iterator[Row]
    sheet: str = ""
    separator: str = ""
    header: Row | None = None
    known_columns: int = 0


def read_table(
    path: Path, columns: Columns, required: Collection[str], vague: Columns | None = None
) -> Table:
    """Skips a title above the header, blank rows and repeats of the header.

    A `vague` wording, such as "Customer", counts only where its field has no clearer one.
    """
    clear = {_wording(text): field for field, texts in columns.items() for text in (field, *texts)}
    loose = {_wording(text): field for field, texts in (vague or {}).items() for text in texts}
    content = read_file(path, MAX_FILE_BYTES)
    is_workbook = content.startswith(b"PK\x03\x04")
    readings = _sheets(path, content) if is_workbook else _splittings(path, content)
    found = [_with_header(reading, loose | clear, required) for reading in readings]
    best = max(found, key=lambda reading: reading.known_columns, default=None)
    if best is None or best.header is None:
        raise BadInput(
            f"{path} has no header with the column{'s' * (len(required) > 1)} {' and '.join(required)} "
            f"in its first {HEADER_WITHIN_LINES} lines."
        )
    if unread := [other.sheet for other in found if other.header and other.sheet != best.sheet]:
        warning = f"Warning: only the sheet {best.sheet!r} is read, and not {', '.join(map(repr, unread))}."
        error_console.print(plain(warning, "yellow"), soft_wrap=True)
    header = best.header.cells
    positions = _positions(path, header, clear, skip=())
    positions |= _positions(path, header, loose, skip=positions)
    body = _body(path, best.rows, header)
    if is_workbook:
        header = header + [""] * (max((len(row.cells) for row in body), default=0) - len(header))
    rows = [_fitted(row, len(header), positions, best.separator) for row in body]
    return Table(header, positions, rows, from_excel=is_workbook or content.startswith(codecs.BOM_UTF8))


def _wording(text: str) -> str:
    """Without a remark in brackets, as in "Country (ISO code)"."""
    return re.sub(r"\((iso[^()]*|required|optional|if [^()]*)\)|[^a-z0-9]", "", anyascii(text[:200]).lower())


def _with_header(reading: _Reading, wordings: Mapping[str, str], required: Collection[str]) -> _Reading:
    """The header is the line with the most known columns: a title may hold one of their words too."""

    def known_columns(row: Row) -> int:
        fields = {wordings.get(_wording(cell)) for cell in row.cells[:MAX_COLUMNS]} - {None}
        return len(fields) if fields.issuperset(required) else 0

    top = list(islice(reading.rows, HEADER_WITHIN_LINES))
    header = max(top, key=known_columns, default=None)
    if header is None or not known_columns(header):
        return reading
    below = chain(top[top.index(header) + 1 :], reading.rows)
    return replace(reading, rows=below, header=header, known_columns=known_columns(header))


def _positions(
    path: Path, header: list[str], wordings: Mapping[str, str], skip: Collection[str]
) -> dict[str, int]:
    if len(header) > MAX_COLUMNS:
        raise TooLarge(f"{path} has more than {MAX_COLUMNS} columns.")
    positions: dict[str, int] = {}
    for position, cell in enumerate(header):
        field = wordings.get(_wording(cell))
        if field and field not in skip and positions.setdefault(field, position) != position:
            first = header[positions[field]]
            raise BadInput(f"{path}: both {first!r} and {cell!r} could be the {field} column; rename one.")
    return positions


def _body(path: Path, rows: Iterable[Row], header: list[str]) -> list[Row]:
    no_data: tuple[list[str], ...] = ([], _filled(header))
    body = list(islice((row for row in rows if _filled(row.cells) not in no_data), MAX_ROWS + 1))
    if len(body) > MAX_ROWS:
        raise TooLarge(f"{path} has more than {MAX_ROWS:,} rows; split it.")
    return body


def _filled(cells: list[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def _fitted(row: Row, width: int, positions: Mapping[str, int], separator: str) -> Row:
    cells, surplus = (row.cells + [""] * width)[:width], _filled(row.cells[width:])
    # Nothing that the row held is lost.
    cells[-1] = separator.join([cells[-1], *surplus])
    fields = {field: text for field, position in positions.items() if (text := cells[position].strip())}
    return Row(row.line, cells, fields, row.fault or (_OVERFLOWS if surplus else None))


def _sheets(path: Path, content: bytes) -> list[_Reading]:
    from kyb_cli.spreadsheet.workbook import read_workbook

    return [
        _Reading((Row(line, cells, {}) for line, cells in enumerate(rows, start=1)), sheet=title)
        for title, rows in read_workbook(path, content, MAX_COLUMNS).items()
    ]


def _splittings(path: Path, content: bytes) -> list[_Reading]:
    try:
        lines = list(io.StringIO(content.decode("utf-8-sig"), newline=""))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: not UTF-8 text. Save it as CSV UTF-8 or as XLSX.") from None
    return [_Reading(_split(path, lines, separator), separator=separator) for separator in SEPARATORS]


def _split(path: Path, lines: list[str], separator: str) -> Iterator[Row]:
    """A stray quote spoils its own line, and does not swallow those below it."""

    def record(start: int, end: int, *, strict: bool) -> tuple[list[str], int]:
        ahead = (lines[at] for at in range(start, end))
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=strict)
        return next(reader), reader.line_num

    at = 0
    while at < len(lines):
        if len(lines[at]) > csv.field_size_limit():
            raise TooLarge(f"{path}, line {at + 1}: longer than {csv.field_size_limit():,} characters.")
        try:
            cells, length = record(at, len(lines), strict=True)
            yield Row(at + 1, cells, {})
        except csv.Error:
            cells, length = record(at, at + 1, strict=False)
            cells[-1] = cells[-1].rstrip("\r\n")
            yield Row(at + 1, cells, {}, _UNCLOSED if lines[at].count('"') % 2 else None)
        at += length
