"""One row under its header."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kyb.domain.errors import BadInput
from kyb.spreadsheet.cells import hidden_value, is_placeholder
from kyb.spreadsheet.dates import read_birth_date, stated_order
from kyb.spreadsheet.headers import Column


@dataclass(frozen=True)
class Note:
    """A cell that was not used as it stands."""

    title: str
    text: str
    remark: str

    def __str__(self) -> str:
        return f"{self.title}: “{self.text[:60]}” {self.remark}"


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    """As they stand in the file, one for each column."""
    fault: str | None = None
    """Why its cells may not be under the right columns."""
    date_order: str | None = None
    notes: list[Note] = field(default_factory=list)
    """Added to as its cells are read."""

    def text(self, column: Column) -> str:
        """Blank for `n/a` and its like, except where that may be meant: `NA` is Namibia, or a firm."""
        text = self.cells[column.position].strip()
        is_own_name = column.is_name and not column.role
        if is_own_name or (column.field == "country" and text.upper() == "NA"):
            return text
        # A country that is not known must not fall back on the one that is given for all rows.
        if column.field == "country" and not column.role:
            return text
        return "" if is_placeholder(text) else text

    def check(self, columns: Iterable[Column]) -> None:
        """Raises `BadInput` if the row does not hold what its author meant it to."""
        if self.fault:
            raise BadInput(self.fault)
        for column in columns:
            if cause := hidden_value(self.text(column)):
                raise BadInput(f"{column.title.strip()}: {cause}")

    def note(self, column: Column, remark: str) -> None:
        note = Note(" ".join(column.title.split()), " ".join(self.cells[column.position].split()), remark)
        if note not in self.notes:
            self.notes.append(note)

    def birth_date(self, column: Column, text: str) -> str | None:
        born = read_birth_date(text, stated_order(column.title) or self.date_order)
        if born.doubt:
            self.note(column, born.doubt)
        return born.iso
