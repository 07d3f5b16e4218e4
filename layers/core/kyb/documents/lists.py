"""Finds the holdings in lists, labelled records and sentences: each figure, and whose it is."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from kyb.documents.clauses import paired
from kyb.documents.figures import Figure, figures, lone_figure
from kyb.documents.layout import Cell, Line
from kyb.documents.names import (
    bare_name,
    is_name,
    is_ordinary,
    phrases,
)
from kyb.documents.vocabulary import is_word, says

MARKER = re.compile(r"(?:[-–•*·▪]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)])\s+")
_NUMBERED = re.compile(r"(\D{3,30}?) ?(?:N[or°]\.? ?|#)?\d{1,3}\b")
_CLAUSE_END = re.compile(r";|(?<=[a-zß-ÿ]{5}|..\d %|...\d%)\.\s+(?=[A-Z])")
_RECORD_LINES, _PARAGRAPH_LINES = 12, 30
_CONTEXT_LINES, _TITLE_LINES = 12, 3


@dataclass(frozen=True)
class Stake:
    name: str
    figure: Figure
    span: range
    """The positions of the lines that state it."""
    quote: str


@dataclass
class _Block:
    start: int
    is_record: bool
    lines: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def span(self) -> range:
        return range(self.start, self.start + len(self.lines))


def stakes(lines: Sequence[Line], company: str, in_tables: Collection[int]) -> Iterator[Stake]:
    """Only where holders or shares are spoken of, and nobody else could be meant."""
    for block in _blocks(lines, in_tables):
        context = lines[max(0, block.start - _CONTEXT_LINES) : block.span.stop]
        title = lines[max(0, block.start - _TITLE_LINES) : block.start + 1]
        if not any(says(line.text, "holder", "sole_holder", "wholly_owned", "stock") for line in context):
            continue
        if any(says(line.text, "other_matter") for line in title):
            continue
        if block.is_record:
            yield from _of_record(block)
            continue
        for clause in _CLAUSE_END.split(
            MARKER.sub("", block.text, 1) if MARKER.match(block.text) else block.text
        ):
            for name, figure in paired(clause, company):
                yield Stake(name, figure, block.span, clause.strip())


def _blocks(lines: Sequence[Line], in_tables: Collection[int]) -> list[_Block]:
    blocks: list[_Block] = []
    for at, line in enumerate(lines):
        if at in in_tables:
            continue
        label, last = (
            field_of(line)[0],
            blocks[-1] if blocks and blocks[-1].span.stop == at else _Block(0, False),
        )
        numbered = _NUMBERED.match(line.text)
        opens = is_word(label, "sole_holder") or bool(
            numbered and says(numbered[1], "holder") and len(label) < 35
        )
        labels = [field_of(each)[0] for each in last.lines] if last.is_record else []
        is_open = last.is_record and len(last.lines) < _RECORD_LINES and not says(label, "total")
        is_named = _is_name_label(label) and bool(field_of(line)[1])
        opens |= _numbered_name(line) is not None
        if opens or (is_named and (not is_open or label in labels)):
            blocks.append(_Block(at, True))
        elif not is_open and (
            last.is_record or not 0 < len(last.lines) < _PARAGRAPH_LINES or not runs_on(last.lines[-1], line)
        ):
            blocks.append(_Block(at, False))
        blocks[-1].lines.append(line)
    return blocks


def runs_on(above: Line, line: Line) -> bool:
    if (
        line.in_grid
        or MARKER.match(line.text)
        or above.text.endswith(":")
        or re.match(r"[A-Z]\w+:", line.text)
    ):
        return False
    if len(above.cells) > 2 and len(line.cells) > 2:
        return False
    is_cut = (
        len(above.text) > 50
        and not re.search(r"[.;%)\d-]$", above.text)
        and not says(above.text[-12:], "shares")
    )
    return is_cut or line.text[0].islower() or (line.is_close and above.text.endswith(","))


def field_of(line: Line) -> tuple[str, str]:
    """A label, and the value after it."""
    label, colon, value = line.text.partition(":")
    if colon and len(label) <= len(line.cells[0].text) + 1:
        return label.strip(), value.strip()
    return line.cells[0].text, " ".join(cell.text for cell in line.cells[1:2])


def _numbered_name(line: Line) -> Cell | None:
    is_numbered = len(line.cells) > 1 and re.fullmatch(r"\d{1,3}\.?", line.cells[0].text)
    is_whole = is_numbered and [phrase.text for phrase in phrases(line.cells[1].text)] == [line.cells[1].text]
    return line.cells[1] if is_whole and is_name(line.cells[1].text) else None


def _is_name_label(label: str) -> bool:
    is_plain = all(is_ordinary(word) or word.lower() in ("full", "first", "last") for word in label.split())
    return (is_plain and says(label, "name", "name_part")) or is_word(label, "holder")


def _of_record(block: _Block) -> Iterator[Stake]:
    parts, found, is_naming = [], [], False
    for above, line in pairwise([block.lines[0], *block.lines]):
        label, value = field_of(line)
        is_head = line is block.lines[0] and is_name(value) and not any(figures(value))
        if (_is_name_label(label) or is_head) and value:
            parts.append((label, value))
        elif (
            is_naming
            and line.is_close
            and not value
            and not any(figures(label))
            and line.cells[0].left > block.lines[0].cells[0].right
        ):
            parts.append(("", label))
        elif says(label, "ceased") and re.search(r"\d", value):
            return
        elif lone_figure(label) and not says(above.cells[0].text, "indirect", "other_measure"):
            found += _labelled(above.cells[0].text, label)
        elif not says(line.text, "indirect", "other_measure"):
            found += _labelled(label, value) or [figure for figure in figures(line.text) if figure.unit]
        is_naming = _is_name_label(label) or is_head
    further = [
        value for label, value in parts[1:] if not label or says(f"{parts[0][0]} {label}", "name_part")
    ]
    name = bare_name(" ".join([value for _, value in parts[:1]] + further))
    if name and is_word(field_of(block.lines[0])[0], "sole_holder"):
        yield Stake(name, Figure("100", "percent"), block.span, block.text)
    elif name:
        yield from (Stake(name, figure, block.span, block.text) for figure in found)


def _labelled(label: str, value: str) -> list[Figure]:
    figure = lone_figure(value)
    if figure is None or not ("%" in label or says(label, "shares", "capital", "percent", "holder")):
        return []
    if "%" in label or says(label, "percent"):
        return [figure._replace(unit="percent")]
    return [figure._replace(unit=figure.unit or ("money" if says(label, "capital") else "shares"))]
