"""A document as lines of cells, whatever kind of file it came from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

Mark = Literal["", "struck", "obscured"]
"""Struck through as a whole, or else hidden or struck through in part."""


class Cell(NamedTuple):
    """Words that stand together. Its edges are in points, characters or columns, as the file measures."""

    text: str
    left: float
    right: float
    mark: Mark = ""

    def overlap(self, other: "Cell") -> float:
        return max(0, min(self.right, other.right) - max(self.left, other.left))


class Line(NamedTuple):
    page: int
    """A workbook's pages are its sheets. Plain text and Word files have one."""
    cells: tuple[Cell, ...]
    is_close: bool = False
    """It stands as near to the line above as a paragraph's lines do."""
    in_grid: bool = False
    """It is a whole row of a table that the file itself marks out, so its cells may hold several lines."""

    @property
    def text(self) -> str:
        return " ".join(" ".join([cell.text for cell in self.cells]).split())


class Unread(NamedTuple):
    """A page on which a viewer shows more than its text holds, as a scan does."""

    page: int


def grid_row(page: int, texts: Iterable[str], marks: Iterable[Mark] = ()) -> Iterator[Line]:
    marked = enumerate(zip_longest(texts, marks))
    cells = tuple(Cell(text.strip(), at, at + 1, mark or "") for at, (text, mark) in marked if text.strip())
    if cells:
        yield Line(page, cells, in_grid=True)


def paragraph(page: int, text: str, mark: Mark = "") -> Iterator[Line]:
    if text.strip():
        yield Line(page, (Cell(text.strip(), 0, len(text), mark),))


def text_of(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)
