"""Finds the tables of holders in a document: rows that have a name and figures, under a heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from kyb.documents.figures import Figure, lone_figure
from kyb.documents.layout import Cell, Line
from kyb.documents.names import ends_in_legal_form, is_company, is_name, is_ordinary, phrases
from kyb.documents.vocabulary import is_word, says

_MEASURES = ("shares", "capital", "percent")
_HEADING_LINES, _LINES_BETWEEN_ROWS, _TITLE_LINES = 8, 7, 6
_NUMBERING = re.compile(r"^\(?\d{1,3}[.)]? +")


@dataclass
class Row:
    lines: list[Line]
    name: str = ""
    figures: dict[int, list[Figure]] = field(default_factory=dict)
    """By column."""
    birth: str = ""
    has_left: bool = False
    is_nameless: bool = False

    @property
    def is_total(self) -> bool:
        first_words = " ".join(self.name.split()[:2])
        return says(first_words, "total", "issued") and not ends_in_legal_form(self.name)


@dataclass
class Table:
    title: str
    headings: list[Cell]
    rows: list[Row]
    span: range
    """The positions of its lines."""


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
    measured = [at for at, cell in enumerate(headings) if at not in named and _is_measure(cell.text)]
    written = " ".join(cell.text for cell in headings)
    is_titled = says(f"{title} {written}", "holder", "stock") and not says(
        f"{title[-150:]} {written}", "other_matter"
    )
    is_of_holders = says(written, "holder") or (says(written, "name", "name_part") and is_titled)
    if not named or not is_of_holders or not any(_figures(lines[first], headings, named)):
        return None
    body = _body(lines, heading, first, headings, named)
    rows = [_row(band, headings, named) for band in _bands([lines[at] for at in body], headings, named)]
    if not measured and not any(
        figure.unit for row in rows for own in row.figures.values() for figure in own
    ):
        return None
    return Table(title, headings, rows, range(heading.start, body[-1] + 1))


def _is_measure(heading: str) -> bool:
    return "%" in heading or says(heading, *_MEASURES, "total")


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
        stop += 1
    return range(start, stop)


def _is_heading(line: Line) -> bool:
    is_apt = any(
        _is_measure(cell.text) or says(cell.text, "holder", "name", "name_part") for cell in line.cells
    )
    return len(line.cells) > 1 and is_apt and not _has_figures(line)


def _is_part_of_heading(line: Line, row: Line) -> bool:
    is_across = any(sum(cell.overlap(other) > 0 for other in row.cells) > 2 for cell in line.cells)
    is_title = len(line.cells) == 1 and line.cells[0].left <= row.cells[0].right and len(line.text) > 20
    return not is_across and not is_title and not _has_figures(line)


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


def _by_column(line: Line, headings: list[Cell]) -> Iterator[tuple[int, Cell]]:
    for cell in line.cells:
        # Where they do not overlap, this is minus the distance between them.
        nearness = [min(cell.right, each.right) - max(cell.left, each.left) for each in headings]
        if max(nearness) > 0 or not line.in_grid:
            yield nearness.index(max(nearness)), cell


def _name_columns(headings: list[Cell], first_lines: Sequence[Line]) -> list[int]:
    cells = (pair for line in first_lines if headings for pair in _by_column(line, headings))
    worded = {
        at for at, cell in cells if not re.search(r"^\S*\d\S*$", cell.text) and not lone_figure(cell.text)
    }
    apt = [at for at in sorted(worded) if says(headings[at].text, "name", "name_part", "holder")]
    apt = [at for at in apt if not says(headings[at].text, "other_measure")] or apt
    parts = [at for at in apt if says(headings[at].text, "name", "name_part")]
    if len(parts) > 1 and any(says(headings[at].text, "name_part") for at in parts):
        return parts[:3]
    return (apt if not parts or not says(headings[apt[0]].text, "shares") else parts)[:1]


def _figures(line: Line, headings: list[Cell], named: list[int]) -> Iterator[tuple[int, Figure]]:
    for at, cell in _by_column(line, headings):
        heading = headings[at].text
        for part in cell.text.splitlines() if at not in named else ():
            figure = lone_figure(part)
            if figure and (figure.unit or _is_measure(heading)):
                is_percent = "%" in heading or says(heading, "percent")
                yield at, figure._replace(unit="percent") if is_percent and not figure.unit else figure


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
        if is_last_on_page and not any(column in named for column, _ in _by_column(line, headings)):
            continue
        if line.text in repeated:
            if has_total:
                break
            pending = []
        elif (
            len(line.cells) > 1
            and any(_figures(line, headings, named))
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


def _bands(lines: list[Line], headings: list[Cell], named: list[int]) -> list[list[Line]]:
    """The lines of each row. Where spacing does not part the rows, each starts at its figures."""

    def counted(line: Line) -> set[int]:
        return {at for at, _ in _figures(line, headings, named)}

    def has_name(line: Line) -> bool:
        return any(at in named for at, _ in _by_column(line, headings))

    spaced: list[list[Line]] = []
    for line in lines:
        if line.is_close and spaced:
            spaced[-1].append(line)
        else:
            spaced.append([line])
    bands: list[list[Line]] = []
    for group in spaced:
        # Cells of different heights put one row's figures on several lines.
        starts: list[int] = []
        filled: set[int] = set()
        for at, columns in enumerate(map(counted, group)):
            if columns and (not starts or columns & filled):
                starts, filled = [*starts, at], set()
            filled |= columns
        # A row of a spaced table may have a second line of figures, though not a whole one.
        if len(spaced) > 2 and len(starts) == 2 and counted(group[starts[1]]) < counted(group[starts[0]]):
            starts = starts[:1] if _wraps(group[starts[0]], group[starts[1]], headings, named[0]) else starts
        if len(starts) == 1:
            bands.append(group)
        elif starts:
            # Figures that stand between two lines of a name are at the middle of their row.
            starts = [
                at - 1 if at and at - 1 not in starts and not has_name(group[at]) else at for at in starts
            ]
            bands += (group[start:stop] for start, stop in pairwise([*starts, len(group)]))
    return bands


def _wraps(line: Line, following: Line, headings: list[Cell], column: int) -> bool:
    """Whether the next line's first word would not have fitted at the end of this one."""
    cells = [
        next((cell for at, cell in _by_column(each, headings) if at == column), None)
        for each in (line, following)
    ]
    upper, lower = cells
    if upper is None or lower is None:
        return upper is not None
    later = (cell.left for each in (line, following) for cell in each.cells if cell.left > upper.right)
    edge = min([*later, *(cell.left for cell in headings[column + 1 :])], default=upper.right)
    needed = (lower.right - lower.left) * (len(lower.text.split()[0]) + 5) / len(lower.text)
    return not ends_in_legal_form(upper.text) and upper.right + needed > edge


def _row(lines: list[Line], headings: list[Cell], named: list[int]) -> Row:
    row = Row(lines)
    for line in lines:
        for at, figure in _figures(line, headings, named):
            row.figures.setdefault(at, []).append(figure)
        for at, cell in _by_column(line, headings):
            heading = headings[at].text
            row.birth += cell.text if says(heading, "birth") and at not in named else ""
            row.has_left |= says(heading, "ceased") and at not in named and bool(re.search(r"\d", cell.text))
            row.has_left |= at not in named and is_word(cell.text.split()[0], "ceased")
    row.name = " ".join(filter(None, (_name(lines, headings, column) for column in named)))
    if says(lines[0].cells[0].text, "total") and not row.name:
        row.name = lines[0].cells[0].text
    return row


def _name(lines: list[Line], headings: list[Cell], column: int) -> str:
    """Without the address or the remark that may follow it in its cell."""
    own = [(line, cell) for line in lines for at, cell in _by_column(line, headings) if at == column]
    own = [(line, cell) for line, cell in own if not lone_figure(cell.text.rstrip("."))]
    if not own:
        return ""
    text, *_ = own[0][1].text.splitlines()
    for (upper, _), (lower, cell) in pairwise(own):
        is_cut = (
            text.endswith(("-", "&"))
            or len(text.split()) == 1
            or is_word(text.split()[-1], "conjunction", "particle")
        )
        completes = (
            ends_in_legal_form(f"{text} {cell.text}")
            and not ends_in_legal_form(text)
            and (len(text) > 30 or not is_name(cell.text))
        )
        if not (is_cut or completes or _wraps(upper, lower, headings, column)) or re.match(
            r"\S*\d", cell.text
        ):
            break
        text = f"{text}{'' if text.endswith('-') and cell.text[0].islower() else ' '}{cell.text}"
    return _bare(_NUMBERING.sub("", text), says(headings[column].text, "address"))


def _bare(text: str, has_address: bool) -> str:
    """A company's name ends with its legal form, and a person's at a bracket or a second comma."""
    text = re.sub(r"\s*\(\w\w?\)$|\*+$", "", text)
    stops = [found.start() for found in re.finditer(r",| \(| [-–] |$", text)]
    formed = next((stop for stop in stops if ends_in_legal_form(text[:stop])), None)
    if formed and not says(text[:formed].partition("(")[2], "function"):
        return text[:formed]
    name, _, rest = re.split(r" \(| [-–] ", text)[0].partition(",")
    given = rest.split(",")[0].strip()
    is_given = [phrase.text for phrase in phrases(given)] == [given] and not says(given, "address", "birth")
    is_surname = (
        len([word for word in name.split() if not is_word(word, "particle") and not is_ordinary(word)]) < 2
    )
    keeps = is_given and (
        is_surname or given.startswith(("Jr", "Sr")) or not (has_address or is_company(name))
    )
    return f"{name}, {given}" if keeps else name.strip()
