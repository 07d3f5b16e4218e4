"""Finds a file's header, and sets its rows under it. Whatever is left unread is named in a warning."""

import codecs
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise, zip_longest
from pathlib import Path

from kyb.domain.errors import BadInput, TooLarge
from kyb.spreadsheet.delimited import decode, splittings
from kyb.spreadsheet.grid import MAX_COLUMNS, Grid, GridLine, filled
from kyb.spreadsheet.headers import Column, party_column, read_header
from kyb.spreadsheet.result_columns import own_titles
from kyb.spreadsheet.rows import Row

MAX_FILE_BYTES = 20_000_000
HEADER_WITHIN_LINES = 30

_OVERFLOWS = "The row has more cells than the header; put quotes round a name with a comma."


@dataclass(frozen=True)
class GivenFile:
    """A file, and what the user has said of it."""

    path: Path
    """Only names it in messages."""
    content: bytes
    encoding: str | None = None
    date_order: str | None = None
    copy_only: Collection[str] = ()
    """The headers of columns, or titles of sheets, that look as if they should be read, and are not to be."""


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    columns: list[Column]
    """Those that are understood."""
    rows: list[Row]
    encoding: str | None
    """None for a workbook."""
    from_excel: bool
    """Its author's spreadsheet needs a byte-order mark to read UTF-8."""
    warnings: list[str]
    sheet: str
    copy_only: Collection[str] = ()
    other_sheets: Sequence[Grid] = ()
    """Those that are not read, although they are visible and the user has said nothing of them."""

    def own_columns(self, *fields: str) -> list[Column]:
        return [column for column in self.columns if column.field in fields and not column.role]

    def one_column(self, *fields: str) -> Column | None:
        """A clear header wins over a vague one. Two that are equally good raise `BadInput`."""
        found = self.own_columns(*fields)
        best = [column for column in found if not column.vague] or found
        if len(best) > 1:
            both = f"both {best[0].title!r} and {best[1].title!r}"
            raise BadInput(f"{self.path}: {both} could be the {fields[0]} column; rename one.")
        return best[0] if best else None


@dataclass(frozen=True)
class _Heading:
    grid: Grid
    """With the lines below the header."""
    above: list[GridLine]
    lines: tuple[GridLine, ...]
    titles: list[str]
    columns: list[Column]

    @property
    def likelihood(self) -> tuple[int, int, int]:
        """A row of data may hold such words as `Company` and `Director`, so columns of names count least."""
        own = [column for column in self.columns if not column.role]
        own_details = {column.field for column in own if not column.is_name}
        peoples_details = [column for column in self.columns if column.role and column.field != "name"]
        clear = {column.field for column in own if not column.vague}
        return len(own_details), len(peoples_details), len(clear)


def read_table(source: GivenFile, fields: Collection[str], max_rows: int) -> Table:
    [table] = read_tables(source, fields, max_rows, every_sheet=False)
    return table


def read_tables(
    source: GivenFile, fields: Collection[str], max_rows: int, *, every_sheet: bool
) -> list[Table]:
    """The likeliest sheet first. Skips a title above the header, blank rows and repeats of the header."""
    path, content = source.path, source.content
    if len(content) > MAX_FILE_BYTES:
        raise TooLarge(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    grids, encoding = _grids(source, content)
    copy_only = {title.strip().casefold() for title in source.copy_only}
    left_out = copy_only if len(grids) > 1 and encoding is None else ()
    wanted = [grid for grid in grids if not grid.hidden and grid.sheet.strip().casefold() not in left_out]
    headings = [heading for grid in wanted if (heading := _heading(grid, fields))]
    if not headings:
        read_as = f", read as {encoding}" if encoding else ""
        raise BadInput(
            f"{path} has no header with the column name in its first {HEADER_WITHIN_LINES} lines{read_as}."
        )
    headings.sort(key=lambda heading: heading.likelihood, reverse=True)
    chosen = headings if every_sheet and encoding is None else headings[:1]
    tables = [_table(source, it, body, encoding) for it in chosen if (body := _body(path, it, max_rows))]
    if not tables:
        raise BadInput(f"{path} has a header and no rows.")
    read = [table.sheet for table in tables]
    if unread := [repr(grid.sheet) for grid in grids if grid.sheet not in read]:
        only = f"sheet {read[0]!r} is" if len(read) == 1 else f"sheets {', '.join(map(repr, read))} are"
        tables[0].warnings.insert(0, f"Only the {only} read, and not {', '.join(unread)}.")
    others = [grid for grid in wanted if grid.sheet not in read]
    return [replace(table, copy_only=copy_only, other_sheets=others) for table in tables]


def _table(source: GivenFile, heading: _Heading, body: list[GridLine], encoding: str | None) -> Table:
    titles = heading.titles
    if encoding is None:
        titles = titles + [""] * (max(len(line.cells) for line in body) - len(titles))
    kept = own_titles(titles)
    lines = [_fitted(line, len(titles), heading.grid.separator) for line in body]
    rows = [Row(it.number, [it.cells[at] for at in kept], it.fault, source.date_order) for it in lines]
    warnings = [*_above_header(heading), *_joined_lines(body, heading)]
    if encoding and encoding != "utf-8" and not source.encoding:
        warnings.append(_encoding_warning(encoding, body))
    return Table(
        path=source.path,
        header=[titles[at] for at in kept],
        columns=heading.columns,
        rows=rows,
        encoding=encoding,
        from_excel=encoding != "utf-8" or source.content.startswith(codecs.BOM_UTF8),
        warnings=warnings,
        sheet=heading.grid.sheet,
    )


def _grids(source: GivenFile, content: bytes) -> tuple[list[Grid], str | None]:
    if content.startswith(b"PK\x03\x04"):
        from kyb.spreadsheet.workbook import read_workbook

        return read_workbook(source.path, content), None
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{source.path} is an .xls file, or has a password. Save it as a plain XLSX.")
    text, encoding = decode(source.path, content, source.encoding)
    return splittings(source.path, text), encoding


def _heading(grid: Grid, fields: Collection[str]) -> _Heading | None:
    """The likeliest line, or pair of lines: a title may hold a header's words too."""
    rest = iter(grid.lines)
    top = list(islice(rest, HEADER_WITHIN_LINES))
    candidates = []
    for lines in (*((line,) for line in top), *pairwise(top)):
        titles = lines[0].cells if len(lines) == 1 else _stacked(lines[0].cells, lines[1].cells)
        columns = read_header(list(own_titles(titles[:MAX_COLUMNS]).values()), fields)
        if any(column.is_name and not column.role for column in columns):
            start = top.index(lines[0])
            below = replace(grid, lines=chain(top[start + len(lines) :], rest))
            candidates.append(_Heading(below, top[:start], lines, titles, columns))
    return max(candidates, key=lambda heading: heading.likelihood, default=None)


def _stacked(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """A header on two lines, in which `UBO 1` spans `Name`, `%` and `Date of birth`."""
    titles, person = [], ""
    for above, below in islice(zip_longest(upper, lower, fillvalue=""), MAX_COLUMNS + 1):
        if above.strip():
            person = above if party_column(0, above) else ""
        titles.append(f"{person} {below}" if person and below and below != above else below or above)
    return titles


def _body(path: Path, heading: _Heading, max_rows: int) -> list[GridLine]:
    if len(heading.titles) > MAX_COLUMNS:
        raise TooLarge(f"{path} has more than {MAX_COLUMNS} columns.")
    no_data = [[], *(filled(line.cells) for line in heading.lines)]
    with_data = (line for line in heading.grid.lines if line.fault or filled(line.cells) not in no_data)
    body = list(islice(with_data, max_rows + 1))
    if len(body) > max_rows:
        raise TooLarge(f"{path} has more than {max_rows:,} rows; split it.")
    return body


def _fitted(line: GridLine, width: int, separator: str) -> GridLine:
    cells, surplus = (line.cells + [""] * width)[:width], filled(line.cells[width:])
    # Nothing that the row held is lost.
    cells[-1] = f"{separator} ".join([cells[-1], *surplus])
    # Under a single header there is no wrong column to land in.
    overflows = surplus and width > 1
    return GridLine(line.number, cells, line.fault or (_OVERFLOWS if overflows else None))


def _above_header(heading: _Heading) -> Iterable[str]:
    if above := [line for line in heading.above if filled(line.cells)]:
        start = " ".join(filled(above[0].cells))[:60]
        yield f"The header is on line {heading.lines[0].number}, and nothing above it is read: “{start}”."


def _joined_lines(body: Iterable[GridLine], heading: _Heading) -> Iterable[str]:
    """A quote that was opened by mistake, and is closed further down, makes one cell of several rows."""
    separator, width = heading.grid.separator, len(heading.titles)
    for line in body if separator else ():
        spanning = [cell for cell in line.cells if "\n" in cell or "\r" in cell]
        inside = separator.join(line.cells).splitlines() if spanning else []
        if inside and all(text.count(separator) >= width - 1 for text in inside if text):
            last = line.number + len(inside) - 1
            yield f"Lines {line.number} to {last} are read as one row, because a pair of quotes joins them."


def _encoding_warning(encoding: str, body: Iterable[GridLine]) -> str:
    read_as = f"The file is not UTF-8, and is read as {encoding}"
    sample = next((cell for line in body for cell in line.cells if not cell.isascii()), None)
    if sample is None:
        return f"{read_as}."
    return f"{read_as}, which gives “{sample[:60]}”. If that is garbled, name the right one with --encoding."
