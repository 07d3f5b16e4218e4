"""A file's cells as text, before anything is known of their meaning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

MAX_COLUMNS = 200

_BREAK = re.compile("[\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")
_CONTROL = re.compile(
    r"\x1b\[[0-9;?]{0,40}[A-Za-z]"  # A terminal's colour or movement, whole.
    "|[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


@dataclass(frozen=True)
class GridLine:
    number: int
    cells: list[str]
    fault: str | None = None
    """Why its cells may not be under the right columns."""


@dataclass(frozen=True)
class Grid:
    """A workbook's sheet, or a text as one separator splits it."""

    lines: Iterable[GridLine]
    """A text's can be gone through only once."""
    sheet: str = ""
    hidden: bool = False
    separator: str = ""


def without_controls(text: str) -> str:
    """Keeps tabs and line breaks, and removes whatever could drive a terminal or hide text."""
    if text.isprintable():
        return text
    return _CONTROL.sub("", _BREAK.sub("\n", text))


def filled(cells: Iterable[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]
