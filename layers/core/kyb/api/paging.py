"""A page of a list that is read in order of place."""

from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from pydantic import Field

from kyb.domain.value import Value

Row = TypeVar("Row")


class PageQuery(Value):
    limit: int = Field(100, ge=1, le=500)
    cursor: str | None = Field(None, pattern=r"^([2-7][0-9a-f]){1,200}$")

    @property
    def after(self) -> str:
        # A place holds characters that mean something in an address.
        return bytes.fromhex(self.cursor or "").decode()

    def page(self, rows: Iterator[tuple[str, Row | None]]) -> tuple[tuple[Row, ...], str | None]:
        """The page's rows and the next cursor. A last row of None says how far a search has come."""
        read = list(islice(rows, self.limit + 1))
        shown = read[: self.limit]
        has_more = len(read) > self.limit or any(row is None for _, row in shown)
        cursor = shown[-1][0].encode().hex() if has_more else None
        return tuple(row for _, row in shown if row is not None), cursor
