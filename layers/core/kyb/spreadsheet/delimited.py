"""CSV and its kin, with any usual separator."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from kyb.domain.errors import BadInput, TooLarge
from kyb.spreadsheet.grid import Grid, GridLine, without_controls
from kyb.spreadsheet.writing import as_it_was

SEPARATORS = ",;\t|"
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_WESTERN = "cp1252"
_CODE_PAGES = [_WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1257"]
_MOST_WEIGHED_BYTES = 50_000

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
    """Of the code pages, only the Western one is ever assumed, and only if no other reads better."""
    # UTF-16 with no byte-order mark can pass for UTF-8, with its letters changed.
    is_unmarked = content[:2].count(0) == 1
    candidates = ["utf_16_le", "utf_16_be", "utf_32"] if is_unmarked else [*_UNICODE, _WESTERN]
    readings = from_bytes(content, cp_isolation=candidates, preemptive_behaviour=False)
    # A short file with one symbol, such as €, can score better as cp1252.
    found = next((it for it in readings if it.encoding == "utf_8"), readings.best())
    if found and found.encoding != _WESTERN:
        return found.encoding.replace("_", "-")
    # The library only samples a file, and one foreign name among thousands must count. `£20` is no name.
    words = (word for word in re.split(rb"[\s,;|]+", content) if re.fullmatch(rb"\D{2,}", word))
    weighed = b" ".join(word for word in words if not word.isascii())[:_MOST_WEIGHED_BYTES]
    if found and not weighed:
        return _WESTERN
    readings = from_bytes(weighed, steps=1, chunk_size=len(weighed), cp_isolation=_CODE_PAGES, threshold=1)
    western = next((it for it in readings if _WESTERN in it.could_be_from_charset), None)
    if found and western and all(western.chaos <= other.chaos for other in readings):
        return _WESTERN
    raise BadInput(
        f"{path} is not UTF-8, UTF-16 or plainly Western European text. Save it as XLSX or as CSV UTF-8, or "
        "name its encoding: --encoding cp1250 (Central European), cp1251 (Cyrillic), cp1252 (Western), "
        "cp1254 (Turkish) or cp1257 (Baltic)."
    )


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
