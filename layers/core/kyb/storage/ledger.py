"""The overview's counters, in the customers table. `domain/book/ledger.py` says what they count.

| pk | sk | Holds |
|---|---|---|
| `count#WORLD#SHELF` | place | One number for each name |
| `ledger#CUSTOMER` | `line` | What was last counted of the customer |
| `ledger#CUSTOMER` | an entry's number | What happened then, for an erasure to take back |

Counters change only in a transaction that also moves one of the customer's rows on, so nothing counts twice.
"""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from kyb.domain.book.ledger import LedgerLine, Mark, Share, advance
from kyb.domain.customer.acts.erasure import Erased
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.state import Customer
from kyb.domain.run.request import World
from kyb.storage import aws
from kyb.storage import customer_table as table
from kyb.storage.folder import FORMAT, Folder, attributes, body_of

# It tells a counter from the row's other attributes.
_COUNTER = "n:"
_LONGEST_PAUSE_S = 0.1
_PAGE_ROWS = 5000


def count(customer: Customer, entry: Entry) -> bool:
    """`customer` is as the entry left it. False, with nothing done, if an earlier one is uncounted."""
    customer_id = customer.customer_id
    while (line := line_of(customer_id)).last_entry == entry.number - 1:
        following, happened = advance(line, customer, entry)
        if isinstance(entry, Erased) or (line.last_entry and line.standing.world != customer.world):
            _restate_past(customer, entry)
        writes = [_put(customer_id, "line", following, line.last_entry, entry.number)]
        if happened.marks:
            writes.append(_put(customer_id, f"{entry.number:09}", happened, 0, entry.number))
        change = Counter(line.standing.change_to(following.standing))
        change.update(Share().change_to(happened))
        if _commit(writes, change):
            return True
    return line.last_entry >= entry.number


def line_of(customer_id: str) -> LedgerLine:
    key = {"pk": {"S": f"ledger#{customer_id}"}, "sk": {"S": "line"}}
    reply = aws.dynamodb().get_item(
        TableName=aws.resource("KYB_CUSTOMERS_TABLE"), Key=key, ConsistentRead=True
    )
    return LedgerLine.model_validate_json(body_of(reply["Item"])) if "Item" in reply else LedgerLine()


def read(
    worlds: Iterable[World], shelf: str, first: date | None, last: date | None
) -> dict[str, Counter[str]]:
    """The counters that are above zero, by place and name. Both days are included."""
    counters: dict[str, Counter[str]] = defaultdict(Counter)
    for world in worlds:
        for row in table.under(f"count#{world}#{shelf}", str(first or " "), f"{last or ''}~", _PAGE_ROWS):
            for name, amount in row.items():
                if name.startswith(_COUNTER) and int(amount):
                    counters[row["sk"]][name.removeprefix(_COUNTER)] += int(amount)
    return dict(counters)


def _restate_past(customer: Customer, entry: Entry) -> None:
    """An erasure takes a customer's past off the counters. An invented customer that turns real brings it."""
    partition = f"ledger#{customer.customer_id}"
    while rows := [row for row in table.under(partition, "0", "9~") if int(row["revision"]) < entry.number]:
        for row in rows:
            stored = Share.model_validate_json(row["body"])
            restated = Share(world=customer.world, marks=() if isinstance(entry, Erased) else stored.marks)
            write = _put(customer.customer_id, row["sk"], restated, int(row["revision"]), entry.number)
            _commit([write], stored.change_to(restated))


def _put(customer_id: str, sk: str, value: LedgerLine | Share, read: int, revision: int) -> dict[str, Any]:
    """It fails if the row is no longer at the revision that was `read`."""
    item = attributes({"pk": f"ledger#{customer_id}", "sk": sk}) | Folder(customer_id).stored(value)
    put = {
        "TableName": aws.resource("KYB_CUSTOMERS_TABLE"),
        "Item": item | {"revision": {"N": str(revision)}},
        "ConditionExpression": "attribute_not_exists(pk) OR revision = :read",
        "ExpressionAttributeValues": {":read": {"N": str(read)}},
    }
    return {"Put": put}


def _commit(writes: list[Any], change: Mapping[tuple[World, Mark], int]) -> bool:
    """False if another writer got there first, or was at one of the counters."""
    rows: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for (world, mark), amount in change.items():
        rows[f"count#{world}#{mark.shelf}", mark.place][mark.name] = amount
    client = aws.dynamodb()
    try:
        client.transact_write_items(TransactItems=writes + [_add(*key, each) for key, each in rows.items()])
    except client.exceptions.TransactionCanceledException as error:
        if any(why.get("Code") == "ValidationError" for why in error.response["CancellationReasons"]):
            raise
        time.sleep(random.uniform(0, _LONGEST_PAUSE_S))
        return False
    return True


def _add(pk: str, sk: str, amounts: Mapping[str, int]) -> dict[str, Any]:
    additions = ", ".join(f"#n{at} :n{at}" for at in range(len(amounts)))
    names = {f"#n{at}": _COUNTER + name for at, name in enumerate(amounts)}
    values = {f":n{at}": {"N": str(amount)} for at, amount in enumerate(amounts.values())}
    update = {
        "TableName": aws.resource("KYB_CUSTOMERS_TABLE"),
        "Key": {"pk": {"S": pk}, "sk": {"S": sk}},
        "UpdateExpression": f"SET #format = :format ADD {additions}",
        "ExpressionAttributeNames": names | {"#format": "format"},
        "ExpressionAttributeValues": values | {":format": {"N": str(FORMAT)}},
    }
    return {"Update": update}
