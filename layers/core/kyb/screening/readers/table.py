"""CSV as publishers write it. One odd row neither refuses a list nor takes its neighbours with it."""

import csv
import logging
import re
from collections.abc import Iterator

from kyb.screening.readers.markup import is_too_many

# OFAC does not escape the quotes in a cell. They mostly come in pairs, and a comma before a space is prose.
_LOOSE_CELLS = [
    re.compile(rf'(?:^|,)(?:"({quoted})" *(?=,|$)|((?:[^,]|, )*))')
    for quoted in ('(?:[^"]|"[^"]*")*?', ".*?")
]
# OFAC ends its files with the old end-of-file character.
END_MARK = b"\x1a"


def lines_of(content: bytes) -> list[str]:
    lines = content.removeprefix(b"\xef\xbb\xbf").replace(END_MARK, b"\n").splitlines(keepends=True)
    return [_decoded(line) for line in lines if line.strip(b", \t\r\n")]


def rows(lines: list[str], width: int) -> Iterator[list[str]]:
    """Trimmed cells, `width` to a row. Raises `ValueError` if the file is cut short, or of another layout."""
    at, misfits = 0, []
    while at < len(lines):
        reader = csv.reader(map(lines.__getitem__, range(at, len(lines))), strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = []
        if len(cells) == width:
            at += reader.line_num
        else:
            line, at = lines[at], at + 1
            cells = loose_cells(line, width)
            if not line.endswith(("\n", "\r")) and (len(cells) < width or line.count('"') % 2):
                raise ValueError(f"it is cut short in row {at}")
            if len(cells) != width:
                misfits.append(at)
                cells = [*cells, *[""] * width][:width]
        yield [cell.strip() for cell in cells]
    if is_too_many(len(misfits), len(lines)):
        raise ValueError(f"it is damaged: row {misfits[0]} should have {width} columns separated by commas")
    for row in misfits:
        logging.getLogger(__name__).warning(
            "Row %d of a list lacks its %d columns: %.80r", row, width, lines[row - 1]
        )


def loose_cells(line: str, width: int | None = None) -> list[str]:
    """The cells of one line, by whichever reading of its quotes gives `width` of them."""
    # The space keeps an empty first cell.
    text = " " * line.startswith(",") + line.rstrip()
    readings = [[quoted or bare.strip('"') for quoted, bare in cell.findall(text)] for cell in _LOOSE_CELLS]
    return next((cells for cells in readings if len(cells) == width), readings[0])


def _decoded(line: bytes) -> str:
    """A row that was pasted in from Windows keeps its letters."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


def records(lines: list[str], *columns: str) -> Iterator[dict[str, str]]:
    """The rows under a header that has at least those columns."""
    header = [column.strip().lower() for line in lines[:1] for column in loose_cells(line)]
    for column in columns:
        if column not in header:
            raise ValueError(f"it has no column {column!r} among columns separated by commas")
    return (dict(zip(header, cells, strict=True)) for cells in rows(lines[1:], len(header)))
