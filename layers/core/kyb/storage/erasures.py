"""The erasures that were ordered and have not finished. Each is a row in the runs table, with only ids."""

from kyb.domain.value import Value
from kyb.storage import aws
from kyb.storage.folder import Document, Folder

_FILE = Folder("erasures")


class Unfinished(Value):
    customer_id: str
    entry: int
    """The tombstone's number. The row is written first, and means nothing if another entry took it."""


_UNFINISHED = Document("unfinished", Unfinished)


def begin(customer_id: str, entry: int) -> None:
    _FILE.put(_UNFINISHED, Unfinished(customer_id=customer_id, entry=entry), customer_id, entry)


def is_unfinished(customer_id: str, entry: int) -> bool:
    return _FILE.has(_UNFINISHED, customer_id, entry)


def unfinished() -> list[str]:
    return [each.customer_id for each in _FILE.all(_UNFINISHED)]


def finish(customer_id: str, entry: int) -> None:
    key = _FILE.row_key(_UNFINISHED, customer_id, entry)
    aws.dynamodb().delete_item(TableName=aws.resource("KYB_RUNS_TABLE"), Key=key)
