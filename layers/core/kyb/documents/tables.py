"""Finds the tables of holders in a document: rows that have a name and figures, under a heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kyb.documents.figures import Figure, lone_figure
from kyb.documents.layout import Cell, Line
from kyb.documents.names import is_name
from kyb.documents.rows import Row, bands_of, by_column, figures_in, is_measure, row_of
from kyb.documents.vocabulary import says

_HEADING_LINES, _LINES_BETWEEN_ROWS, _TITLE_LINES = 8, 7, 6


@dataclass
class Table:
    title: str
    headings: list[Cell]
    rows: list[Row]
    span: range
    """The positions of its lines."""
    lone_figures: list[Figure]
    """Those that have a line to themselves, in it or just below, as where a name is blanked out."""

    def fields(self, row: Row) -> list[tuple[str, str]]:
        """Each heading, with what the row has under it."""
        texts: dict[int, list[str]] = {}
        for at, cell in (pair for line in row.lines for pair in by_column(line, self.headings)):
            texts.setdefault(at, []).append(cell.text.replace("\n", ", "))
        return [(self.headings[at].text, " ".join(own)) for at, own in texts.items()]


def tables(lines: Sequence[Line]) -> Iterator[Table]:
    end = 0
    for at, line in enumerate(lines):
        if at >= end and _has_figures(line) and (table := _table(lines, at, end)):
            end = table.span.stop
            yield table


def _has_figures(line: Line) -> bool:
    return (
        any(lone_figure(cell.text) for cell in line.cells[len(line.cells) > 1 :]) and line.cells[-1].left > 0
    )


def _table(lines: Sequence[Line], first: int, floor: int) -> Table | None:
    heading = _heading(lines, first, floor)
    headings = _columns(lines[heading.start : heading.stop], lines[first]) if heading else []
    title = " ".join(line.text for line in lines[max(floor, heading.start - _TITLE_LINES) : heading.start])
    named = _name_columns(headings, lines[heading.stop : first + 2])
    measured = [at for at, cell in enumerate(headings) if at not in named and is_measure(cell.text)]
    written = " ".join(cell.text for cell in headings)
    is_titled = says(f"{title} {written}", "holder", "stock") and not says(
        f"{title[-150:]} {written}", "other_matter"
    )
    is_of_holders = says(written, "holder") or (says(written, "name", "name_part") and is_titled)
    if not named or not is_of_holders or not any(figures_in(lines[first], headings, named)):
        return None
    body = _body(lines, heading, first, headings, named)
    rows = [row_of(band, headings, named) for band in bands_of([lines[at] for at in body], headings, named)]
    if not measured and not any(
        figure.unit for row in rows for own in row.figures.values() for figure in own
    ):
        return None
    alone = (line for line in lines[first : body[-1] + 2] if len(line.cells) == 1)
    under = (line for line in alone if any(map(line.cells[0].overlap, headings)))
    lone = [figure for line in under for _, figure in figures_in(line, headings, named)]
    return Table(title, headings, rows, range(heading.start, body[-1] + 1), lone)


def _heading(lines: Sequence[Line], first: int, floor: int) -> range:
    """The nearest line above that heads several columns, and those that stand close around it."""
    above = range(first - 1, max(floor, first - _HEADING_LINES) - 1, -1)
    at = next((at for at in above if _is_heading(lines[at])), None)
    if at is None:
        return range(first, first)
    start, stop = at, at + 1
    while start > floor and _is_part_of_heading(lines[start - 1], lines[first]):
        if not lines[start].is_close and not _is_heading(lines[start - 1]):
            break
        start -= 1
    while stop < first and lines[stop].is_close and _is_part_of_heading(lines[stop], lines[first]):
        if _is_top_of_row(lines[stop], lines[first]):
            break
        stop += 1
    return range(start, stop)


def _is_heading(line: Line) -> bool:
    is_apt = any(
        is_measure(cell.text) or says(cell.text, "holder", "name", "name_part") for cell in line.cells
    )
    return len(line.cells) > 1 and is_apt and not _has_figures(line)


def _is_part_of_heading(line: Line, row: Line) -> bool:
    is_across = any(sum(cell.overlap(other) > 0 for other in row.cells) > 2 for cell in line.cells)
    is_title = len(line.cells) == 1 and line.cells[0].left <= row.cells[0].right and len(line.text) > 20
    return not is_across and not is_title and not _has_figures(line)


def _is_top_of_row(line: Line, row: Line) -> bool:
    """Cells that wrap begin above the figures, where those stand at the middle of their row."""
    return not _is_heading(line) and not any(cell.overlap(it) for cell in line.cells for it in row.cells)


def _columns(heading: Sequence[Line], row: Line) -> list[Cell]:
    """A column of names may have no heading."""
    columns: list[Cell] = []
    for cell in (cell for line in reversed(heading) for cell in line.cells):
        under = [at for at, column in enumerate(columns) if column.overlap(cell)]
        for at in under:
            edges = (min(cell.left, columns[at].left), max(cell.right, columns[at].right))
            columns[at] = Cell(
                f"{cell.text} {columns[at].text}", *(edges if len(under) == 1 else columns[at][1:])
            )
        if not under:
            columns.append(cell)
    first = row.cells[0]
    if not says(" ".join(column.text for column in columns), "holder", "name") and is_name(first.text):
        columns += [first._replace(text="Name")] if first.right < min(cell.left for cell in columns) else []
    return sorted(columns, key=lambda column: column.left)


def _name_columns(headings: list[Cell], first_lines: Sequence[Line]) -> list[int]:
    cells = (pair for line in first_lines if headings for pair in by_column(line, headings))
    worded = {
        at for at, cell in cells if not re.search(r"^\S*\d\S*$", cell.text) and not lone_figure(cell.text)
    }
    apt = [at for at in sorted(worded) if says(headings[at].text, "name", "name_part", "holder")]
    apt = [at for at in apt if not says(headings[at].text, "other_measure")] or apt
    parts = [at for at in apt if says(headings[at].text, "name", "name_part")]
    if len(parts) > 1 and any(says(headings[at].text, "name_part") for at in parts):
        return parts[:3]
    return (apt if not parts or not says(headings[apt[0]].text, "shares") else parts)[:1]


def _body(
    lines: Sequence[Line], heading: range, first: int, headings: list[Cell], named: list[int]
) -> list[int]:
    """It goes on past the foot of a page, and ends at prose or at another table's heading."""
    repeated = {line.text for line in lines[heading.start : heading.stop]}
    body, has_total = list(range(heading.stop, first + 1)), False
    pending: list[int] = []
    for at in range(first + 1, len(lines)):
        line, last = lines[at], lines[body[-1]]
        is_across = any(sum(cell.overlap(each) > 0 for each in headings) > 1 for cell in line.cells[:1])
        is_last_on_page = not line.in_grid and [each.page for each in lines[at + 1 : at + 2]] == [
            line.page + 1
        ]
        if is_last_on_page and not any(column in named for column, _ in by_column(line, headings)):
            continue
        if line.text in repeated:
            if has_total:
                break
            pending = []
        elif (
            len(line.cells) > 1
            and any(figures_in(line, headings, named))
            and (not is_across or says(line.text, "total"))
        ):
            body += [
                each
                for each in pending
                if lines[each].page == line.page == last.page or lines[each + 1].is_close
            ]
            body.append(at)
            pending, has_total = [], says(line.text, "total")
        elif line.is_close and at == body[-1] + 1 and not is_across:
            body.append(at)
        elif len(pending) >= _LINES_BETWEEN_ROWS or (
            _is_heading(line) if line.page == last.page else line.in_grid
        ):
            break
        else:
            pending.append(at)
    return body
