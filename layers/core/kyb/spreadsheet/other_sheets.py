"""The sheets of a workbook that are not read. Whoever is named there would pass as clear."""

from collections.abc import Iterator

from kyb.domain.errors import BadInput
from kyb.domain.identity.people import is_personal
from kyb.spreadsheet.doubts import could_be_name, is_shaped_like_name
from kyb.spreadsheet.grid import Grid
from kyb.spreadsheet.headers import has_word, read_header
from kyb.spreadsheet.table import HEADER_WITHIN_LINES, Table

_SAMPLED_LINES = 200
_NAMES = ("name", "full_name", "company_name", "trader_name")


def refuse_unread_sheets(table: Table, *, companies_too: bool) -> None:
    """A company that a batch leaves out gets no verdict, and so misleads nobody."""
    for grid in table.other_sheets:
        for name in _names_on(grid):
            if companies_too or is_personal(name):
                raise BadInput(
                    f"The sheet “{grid.sheet}” holds names, such as “{name[:60]}”, and would not be read. "
                    f"Move them to the sheet “{table.sheet}”. To leave it out, name it with --copy-only."
                )


def _names_on(grid: Grid) -> Iterator[str]:
    """Those in a column that a header, or the sheet's own title, gives to names."""
    lines = [line.cells for line in grid.lines][:_SAMPLED_LINES]
    starts: dict[int, int] = {}
    for at, cells in enumerate(lines[:HEADER_WITHIN_LINES]):
        for column in read_header(cells, _NAMES):
            if column.is_name:
                starts.setdefault(column.position, at + 1)
    if not starts and has_word(grid.sheet, "about_names"):
        starts = dict.fromkeys(range(max(map(len, lines))), 0)
    for position, start in starts.items():
        below = (cells[position].strip() for cells in lines[start:] if position < len(cells))
        texts = [text for text in below if could_be_name(text)]
        names = [text for text in texts if is_shaped_like_name(text) and not read_header([text], _NAMES)]
        if len(names) * 2 >= len(texts):
            yield from names
