"""Cuts the lines under a table's heading into rows, each with its name and its figures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from kyb.documents.figures import Figure, lone_figure
from kyb.documents.layout import Cell, Line
from kyb.documents.names import bare_name, ends_in_legal_form, is_name
from kyb.documents.vocabulary import is_word, says

_MEASURES = ("shares", "capital", "percent", "votes")
_YEAR = re.compile(r"\b20[0-3]\d\b")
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

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def is_total(self) -> bool:
        first_words = " ".join(self.name.split()[:2])
        return says(first_words, "total", "issued") and not ends_in_legal_form(self.name)


def is_measure(heading: str) -> bool:
    return "%" in heading or says(heading, *_MEASURES, "total")


def by_column(line: Line, headings: list[Cell]) -> Iterator[tuple[int, Cell]]:
    for cell in line.cells:
        # Where they do not overlap, this is minus the distance between them.
        nearness = [min(cell.right, each.right) - max(cell.left, each.left) for each in headings]
        if max(nearness) > 0 or not line.in_grid:
            yield nearness.index(max(nearness)), cell


def figures_in(line: Line, headings: list[Cell], named: list[int]) -> Iterator[tuple[int, Figure]]:
    for at, cell in by_column(line, headings):
        heading = headings[at].text
        for part in cell.text.splitlines() if at not in named else ():
            figure = lone_figure(part)
            if figure and (figure.unit or is_measure(heading)):
                is_percent = "%" in heading or says(heading, "percent")
                yield at, figure._replace(unit="percent") if is_percent and not figure.unit else figure


def bands_of(lines: list[Line], headings: list[Cell], named: list[int]) -> list[list[Line]]:
    """The lines of each row. Where spacing does not part the rows, each starts at its figures."""

    def counted(line: Line) -> set[int]:
        return {at for at, _ in figures_in(line, headings, named)}

    def has_name(line: Line) -> bool:
        return any(at in named for at, _ in by_column(line, headings))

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
        next((cell for at, cell in by_column(each, headings) if at == column), None)
        for each in (line, following)
    ]
    upper, lower = cells
    if upper is None or lower is None:
        return upper is not None
    later = (cell.left for each in (line, following) for cell in each.cells if cell.left > upper.right)
    edge = min([*later, *(cell.left for cell in headings[column + 1 :])], default=upper.right)
    needed = (lower.right - lower.left) * (len(lower.text.split()[0]) + 5) / len(lower.text)
    return not ends_in_legal_form(upper.text) and upper.right + needed > edge


def row_of(lines: list[Line], headings: list[Cell], named: list[int]) -> Row:
    row = Row(lines)
    for line in lines:
        for at, figure in figures_in(line, headings, named):
            row.figures.setdefault(at, []).append(figure)
        for at, cell in by_column(line, headings):
            heading = headings[at].text
            row.birth += cell.text if says(heading, "birth") and at not in named else ""
            is_end = says(heading, "ceased") or (is_word(heading, "until") and bool(_YEAR.search(cell.text)))
            row.has_left |= is_end and at not in named and bool(re.search(r"\d", cell.text))
            row.has_left |= at not in named and is_word(cell.text.split()[0], "ceased")
    marks = {cell.mark for line in lines for at, cell in by_column(line, headings) if at in named}
    row.has_left |= marks == {"struck"}
    row.name = " ".join(filter(None, (_name(lines, headings, column) for column in named)))
    if says(lines[0].cells[0].text, "total") and not row.name:
        row.name = lines[0].cells[0].text
    return row


def _name(lines: list[Line], headings: list[Cell], column: int) -> str:
    """Without the address or the remark that may follow it in its cell."""
    own = [(line, cell) for line in lines for at, cell in by_column(line, headings) if at == column]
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
    return bare_name(_NUMBERING.sub("", text), says(headings[column].text, "address"))
