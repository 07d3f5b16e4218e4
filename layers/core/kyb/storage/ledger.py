"""Every customer's ledger line, packed into 256 rows so that the overview reads the whole book in 16 queries.

A line is replaced whole and never added to, so a step that runs twice counts nothing twice.
The row's pk is `ledger#` with the first digit of the customer's id, and its sk is the second digit.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from pydantic import TypeAdapter

from kyb.domain.book.ledger import LedgerLine
from kyb.storage import customer_table as table

_LINES = TypeAdapter(dict[str, LedgerLine])
# These many digits tell the customers of one row apart.
_KEY_DIGITS = 14


def write(lines: Mapping[str, LedgerLine]) -> None:
    """By customer id. A line that follows from a later entry stays as it is."""
    rows: dict[tuple[str, str], dict[str, LedgerLine]] = defaultdict(dict)
    for customer_id, line in lines.items():
        digits = customer_id.removeprefix("c-")
        rows[_partition(digits[0]), digits[1]][digits[2 : 2 + _KEY_DIGITS]] = line
    for (pk, sk), own_lines in rows.items():
        _merge(pk, sk, own_lines)


def lines() -> Iterator[LedgerLine]:
    for digit in "0123456789abcdef":
        for row in table.under(_partition(digit)):
            yield from _LINES.validate_json(row["body"]).values()


def _merge(pk: str, sk: str, given: Mapping[str, LedgerLine]) -> None:
    """Reads again whenever another writer got there first."""
    while True:
        row = table.get(pk, sk)
        stored = _LINES.validate_json(row["body"]) if row else {}
        newer = {
            key: line
            for key, line in given.items()
            if key not in stored or stored[key].last_entry < line.last_entry
        }
        if not newer:
            return
        merged = stored | newer
        if table.revise(pk, sk, _revision(stored), _revision(merged), body=_LINES.dump_json(merged).decode()):
            return


def _revision(row: Mapping[str, LedgerLine]) -> int:
    """It rises with every change, since no line is removed or set back."""
    return sum(line.last_entry for line in row.values())


def _partition(digit: str) -> str:
    return f"ledger#{digit}"
