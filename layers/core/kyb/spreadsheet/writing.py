"""Rows as a file in which no cell can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Where the list separator is a semicolon, Excel starts a new cell at one, quoted or not.
_SIGN = r"""(?=[\s"]{0,100}[-=+@－＝＋＠])"""
_FORMULA = re.compile(rf"(^|;){_SIGN}|^(?=[\t\r])")
_INERT_FORMULA = re.compile(rf"(^|;)'{_SIGN}")
_NEGATIVE_NUMBER = re.compile(r"-\d[\d.,]*")


def file_content(rows: Iterable[Sequence[str]], suffix: str, *, for_excel: bool = True) -> bytes:
    """A workbook for `.xlsx`, and otherwise CSV. Excel reads UTF-8 only after a byte-order mark."""
    if suffix.lower() == ".xlsx":
        from kyb.spreadsheet.workbook import write_workbook

        return write_workbook(rows)
    return _csv(rows).encode("utf-8-sig" if for_excel else "utf-8")


def as_it_was(cell: str) -> str:
    """A cell of a CSV file, without the apostrophes that kept it from being a formula."""
    return _INERT_FORMULA.sub(r"\1", cell) if "'" in cell else cell


def _csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: str) -> str:
    return cell if _NEGATIVE_NUMBER.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)
