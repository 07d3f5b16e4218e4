"""CSV and its kin, with any usual separator."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from kyb.domain.errors import BadInput, TooLarge
from kyb.spreadsheet.encodings import WESTERN, likely_encodings
from kyb.spreadsheet.grid import Grid, GridLine, without_controls
from kyb.spreadsheet.writing import as_it_was

SEPARATORS = ",;\t|"
# `£20` is none.
_ACCENTED_WORD = re.compile(rb"(?=[A-Za-z]{0,40}[\x80-\xff])[A-Za-z\x80-\xff]{2,40}")

_STRAY_QUOTE = "The row has a ditto mark, or a quote that is never closed; write each value in full."


def decode(path: Path, content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of the encoding in which it was read."""
    encoding = encoding or _encoding_of(path, content)
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError:
        raise BadInput(f"--encoding: {encoding!r} is unknown. Try utf-8, cp1250 or cp1251.") from None
    except UnicodeError:
        raise BadInput(f"{path} is not {encoding} text. Name its own encoding with --encoding.") from None


def _encoding_of(path: Path, content: bytes) -> str:
    """Of the code pages, only the Western one is ever assumed, and only if no likely one reads otherwise."""
    likely = likely_encodings(content)
    if likely and likely[0].startswith("utf"):
        return likely[0].removesuffix("-sig")
    if not likely:
        raise BadInput(f"{path} is not text. Save it as XLSX or as CSV UTF-8.")
    for number, line in enumerate(content.splitlines(), start=1):
        for word, encoding in product(_ACCENTED_WORD.findall(line), likely):
            western, other = (word.decode(each, errors="replace") for each in (WESTERN, encoding))
            if western != other:
                raise BadInput(
                    f"{path} is not UTF-8, and line {number} has “{other}” if it is {encoding}, or "
                    f"“{western}” if it is {WESTERN}. Save it as XLSX or as CSV UTF-8, or name its encoding: "
                    "--encoding cp1250 (Central European), cp1251 (Cyrillic), cp1252 (Western), "
                    "cp1253 (Greek), cp1254 (Turkish) or cp1257 (Baltic)."
                )
    return WESTERN


def splittings(path: Path, text: str) -> list[Grid]:
    lines = list(io.StringIO(text, newline=""))
    return [Grid(_split(path, lines, separator), separator=separator) for separator in SEPARATORS]


def _split(path: Path, lines: list[str], separator: str) -> Iterator[GridLine]:
    """A stray quote spoils its own line, and does not swallow those below it."""
    edge = re.escape(separator)
    lone_quote = re.compile(rf'(^|{edge}) *" *({edge}|\r|$)')

    def record(start: int, end: int, *, strict: bool) -> tuple[list[str], int]:
        ahead = (lines[at] for at in range(start, end))
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=strict)
        return next(reader), reader.line_num

    def quoted_record(start: int) -> tuple[list[str], int] | None:
        try:
            cells, length = record(start, len(lines), strict=True)
        except csv.Error:
            return None
        # Two ditto marks pair up as if they were one cell's quotes.
        first, last = lines[start], lines[start + length - 1]
        if length > 1 and all(line.count('"') == 1 and lone_quote.search(line) for line in (first, last)):
            return None
        return cells, length

    at = 0
    while at < len(lines):
        if len(lines[at]) > csv.field_size_limit():
            raise TooLarge(f"{path}, line {at + 1}: longer than {csv.field_size_limit():,} characters.")
        if whole := quoted_record(at):
            cells, length = whole
            is_stray = separator in cells
        else:
            length = 1
            is_stray = lines[at].count('"') % 2 == 1
            cells = lines[at].split(separator) if is_stray else record(at, at + 1, strict=False)[0]
            cells[-1] = cells[-1].rstrip("\r\n")
        texts = [as_it_was(without_controls(cell)) for cell in cells]
        yield GridLine(at + 1, texts, _STRAY_QUOTE if is_stray else None)
        at += length
