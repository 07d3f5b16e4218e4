"""The lists of customers, cases and proposals, and the rows by which a customer is found.

| pk | sk | listing | place |
|---|---|---|---|
| customer | `head` | `WORLD#customers#STATUS` | name, customer |
| customer | `case#CASE` | `WORLD#cases#open` or `#closed` | the queue's order |
| customer | `proposals` | `WORLD#proposals`, while it has any | the oldest one's time, customer |
| customer | `watch` | `WORLD#watched`, while it is an applicant or active | customer |
| customer | `held` | `held`, while monitoring holds its case | customer |
| `known#KEY` | customer | | |

WORLD is `real` or `demo`. `name_index` and `ledger` have the rest of the table.
"""

from collections.abc import Iterable, Iterator
from typing import get_args

from kyb.domain.book.watch import Hold, Watch
from kyb.domain.customer.review import company_keys
from kyb.domain.customer.state import Case, Customer, CustomerStatus, CustomerSummary, World
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.policy import Outcome, Risk
from kyb.domain.run.result import MONITORING_CAUSES
from kyb.domain.value import now
from kyb.storage import customer_table as table
from kyb.storage import name_index
from kyb.storage.run_list import position


def published_up_to(customer_id: str) -> int:
    head = table.get(customer_id, "head")
    return int(head["last_entry"]) if head else 0


def write_head(customer: Customer) -> None:
    place = f"{'-'.join(words(customer.name))[:60]}!{customer.customer_id}"
    listing = f"{customer.world}#customers#{customer.status}"
    _put(customer, "head", customer.summary().model_dump_json(), listing, place)


def write_listings(before: Customer, customer: Customer) -> None:
    """Every row but the head that the entries since `before` may have changed."""
    if customer.status == "erased":
        return
    for case in customer.cases:
        if case.last_entry > before.last_entry:
            listing = f"{case.world}#cases#{'closed' if case.closed_at else 'open'}"
            _put(customer, f"case#{case.case_id}", case.model_dump_json(), listing, _queue_place(case))
    if any(entry.kind == "proposal" for entry in customer.timeline):
        waiting = f"{customer.world}#proposals" if customer.proposals else None
        since = position(customer.proposals[0].at, customer.customer_id) if customer.proposals else ""
        _put(customer, "proposals", customer.summary().model_dump_json(), waiting, since)
    _write_watch(customer)
    for key in known_keys(customer) - known_keys(before):
        table.put(f"known#{key}", customer.customer_id, customer.last_entry)
    name_index.add(before, customer)


def known_keys(customer: Customer) -> set[str]:
    """Only a customer with no reference, or one that was ever rejected, is looked for by its company."""
    was_rejected = any(entry.kind == "decision" and entry.decision == "reject" for entry in customer.timeline)
    if customer.reference and not was_rejected:
        return set()
    return {key for run in customer.runs.values() for key in company_keys(run.request, run.company)}


def known_as(keys: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(row["sk"] for key in keys for row in table.under(f"known#{key}")))


def summary_of(customer_id: str) -> CustomerSummary | None:
    head = table.get(customer_id, "head")
    return CustomerSummary.model_validate_json(head["body"]) if head else None


def customers(
    worlds: Iterable[World], status: CustomerStatus | None = None, after: str = ""
) -> Iterator[tuple[str, CustomerSummary]]:
    """By name, each with its place, which serves as a cursor."""
    statuses = [status] if status else get_args(CustomerStatus)
    rows = table.listed([f"{world}#customers#{each}" for world in worlds for each in statuses], after)
    return ((row["place"], CustomerSummary.model_validate_json(row["body"])) for row in rows)


def cases(
    worlds: Iterable[World], shelves: Iterable[str], after: str = "", page: int = table.PAGE_ROWS
) -> Iterator[tuple[str, Case]]:
    """`shelves` holds `open`, `closed` or both."""
    rows = table.listed([f"{world}#cases#{shelf}" for shelf in shelves for world in worlds], after, page=page)
    return ((row["place"], Case.model_validate_json(row["body"])) for row in rows)


def proposing(worlds: Iterable[World], after: str = "") -> Iterator[tuple[str, CustomerSummary]]:
    rows = table.listed([f"{world}#proposals" for world in worlds], after)
    return ((row["place"], CustomerSummary.model_validate_json(row["body"])) for row in rows)


def watched(world: World, after: str = "", last: str = "~") -> Iterator[Watch]:
    """In the order of their ids, which are spread evenly: from `c-4` to `c-8` is a quarter of the book."""
    rows = table.listed([f"{world}#watched"], after, last, 1000)
    return (Watch.model_validate_json(row["body"]) for row in rows)


def held(after: str = "") -> Iterator[Hold]:
    return (Hold.model_validate_json(row["body"]) for row in table.listed(["held"], after, page=1000))


def _write_watch(customer: Customer) -> None:
    watch = Watch.of(customer, now()).model_dump_json(exclude_defaults=True)
    listing = f"{customer.world}#watched" if customer.is_current else None
    _put(customer, "watch", watch, listing, customer.customer_id)
    if any(run.cause in MONITORING_CAUSES for run in customer.runs.values()):
        hold = Hold.of(customer)
        _put(
            customer,
            "held",
            hold.model_dump_json() if hold else "",
            "held" if hold else None,
            customer.customer_id,
        )


def _queue_place(case: Case) -> str:
    """Escalated, then worst, then longest waiting. Closed cases come after those, oldest first."""
    if case.closed_at:
        return f"9{position(case.closed_at, case.case_id)}"
    urgency = "0" if case.state == "escalated" else "1"
    risk = get_args(Risk)[::-1].index(case.risk)
    outcome = get_args(Outcome)[::-1].index(case.outcome)
    return f"{urgency}{risk}{outcome}{position(case.opened_at, case.case_id)}"


def _put(customer: Customer, sk: str, body: str, listing: str | None, place: str) -> None:
    listed = {"listing": listing, "place": place} if listing else {}
    table.put(customer.customer_id, sk, customer.last_entry, body=body, **listed)
