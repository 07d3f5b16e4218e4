"""The lines of plain text, with the tables that delimiters or spaces mark out in it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from kyb.documents.layout import Cell, Line, grid_row
from kyb.spreadsheet.encodings import WESTERN, likely_encodings

_NOT_TEXT = re.compile(r"[\x00-\x08]")
_RULE = re.compile(r"[\s|+:=_-]*")


def decoded(content: bytes) -> str | None:
    """A document cannot be refused for a doubt. Names that are read as Western are searched in each page."""
    likely = likely_encodings(content)
    if not likely:
        return None
    is_western = WESTERN in likely and not likely[0].startswith("utf")
    text = content.decode(WESTERN if is_western else likely[0], errors="replace")
    return None if _NOT_TEXT.search(text) else text


def read(text: str) -> Iterator[Line]:
    if delimiter := _delimiter(text):
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter):
            yield from grid_row(1, row)
        return
    is_close = False
    for line in text.splitlines():
        if _RULE.fullmatch(line):
            is_close = False
        elif "|" in line or "\t" in line.strip():
            yield from grid_row(1, re.split(r"\|" if "|" in line else "\t", line.replace("**", "")))
        else:
            cells = tuple(Cell(found[0], *found.span()) for found in re.finditer(r"\S+(?:\s\S+)*", line))
            yield Line(1, cells, is_close)
            is_close = True


def _delimiter(text: str) -> str | None:
    """The one that cuts most lines equally often. In prose, a space follows it."""
    lines = [re.sub(r'"[^"]*"', "x", line) for line in text[:20_000].splitlines() if line.strip()]
    for delimiter in "\t;,":
        cut = r"(?<!\d),(?! )" if delimiter == "," else delimiter
        counts = Counter(line.count(delimiter) for line in lines if re.search(cut, line[:-1]))
        if counts and max(counts.values()) > max(1, 0.6 * len(lines)):
            return delimiter
    return None
