"""The lists of customers, cases and proposals, and the rows by which a customer is found.

| pk | sk | listing | place |
|---|---|---|---|
| customer | `head` | `WORLD#customers#STATUS` | name, customer |
| customer | `case#CASE` | `WORLD#cases#open` or `#closed` | the queue's order |
| customer | `proposals` | `WORLD#proposals`, while it has any | the oldest one's time, customer |
| customer | `watch` | `WORLD#watched`, while it is an applicant, active or restricted | customer |
| customer | `written#N` | `WORLD#written#DAY`: a copy of that day's last `watch`, for three days | customer |
| customer | `held` | `held`, while monitoring holds its case | customer |
| customer | `unread` | `WORLD#unread`, while it is rejected and its register has not answered | customer |
| `known#KEY` | customer | `CUSTOMER#announced`, until its entry is written | the key |
| `reference#WORLD#ID` | when it was moved | | |

WORLD is `real` or `demo`. `name_index`, `tie_index` and `ledger` have the rest of the table.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple, get_args

from kyb.domain.book.watch import HeldCase, Watch
from kyb.domain.customer.acts.policy import grounds_of, standing_runs
from kyb.domain.customer.history import awaits_approver, undecided_findings
from kyb.domain.customer.identity import company_keys, id_of_reference
from kyb.domain.customer.state import Customer
from kyb.domain.customer.summary import Case, CustomerStatus, CustomerSummary
from kyb.domain.customer.timeline import Step
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.policy import Outcome, Risk
from kyb.domain.run.request import World
from kyb.domain.run.result import Result
from kyb.domain.value import now
from kyb.storage import customer_table as table
from kyb.storage.documents import DRAFT_RESULT, RESULT
from kyb.storage.folder import Folder, position

INDEX_LAG = timedelta(minutes=1)
"""A row written less than this before a pass began may not have been in the listing that the pass read."""
DAYS_OF_COPIES = 3
_LAST_MICROSECOND = 10**17 - 1


class Known(NamedTuple):
    customer_id: str
    has_reference: bool
    has_news: bool
    """It has a rejection, a true match or something undecided, which bears on the same company elsewhere."""


def write_rows(steps: Sequence[Step]) -> None:
    """Every row that these entries may have changed."""
    # Not at the top, since most steps only look a customer up.
    from kyb.domain.customer.acts.relationship import ReferenceMoved

    states = [steps[0].before.customer, *(step.after.customer for step in steps)]
    customer = states[-1]
    for step in steps:
        _write_case(step)
        if isinstance(moved := step.entry, ReferenceMoved) and not moved.is_taken:
            pointer = _reference_key(moved.reference, step.after.customer.world)
            table.put(pointer, position(moved.at), 0, to=moved.to_customer_id)
    if customer.runs:
        _write_watch(customer)
        _write_known(states[0], customer)
    if any(state.proposals for state in states):
        waiting = f"{customer.world}#proposals" if customer.proposals else None
        since = position(customer.proposals[0].at, customer.customer_id) if customer.proposals else ""
        _put(customer, "proposals", customer.summary().model_dump_json(), waiting, since)
    if any(state.held_since for state in states):
        held_case = HeldCase.of(customer)
        body = held_case.model_dump_json() if held_case else ""
        _put(customer, "held", body, "held" if held_case else None, customer.customer_id)
    if any(state.was_rejected_unread for state in states):
        is_unread = customer.was_rejected_unread
        body = Watch.of(customer, now()).model_dump_json(exclude_defaults=True) if is_unread else ""
        _put(
            customer, "unread", body, f"{customer.world}#unread" if is_unread else None, customer.customer_id
        )
    place = f"{'-'.join(words(customer.name))[:60]}!{customer.customer_id}"
    _put(
        customer,
        "head",
        customer.summary().model_dump_json(),
        f"{customer.world}#customers#{customer.status}",
        place,
    )


def announce(step: Step) -> None:
    """Before the entry, so that the company's other customers find it even if its writer then dies."""
    before, customer = step.before.customer, step.after.customer
    flags = _known_flags(customer) | {"has_news": "True"}
    for key in _outdated_keys(before, customer):
        listed = {"listing": f"{customer.customer_id}#announced", "place": key}
        table.put(f"known#{key}", customer.customer_id, before.last_entry, **flags, **listed)


def announced_keys(customer_id: str) -> set[str]:
    """Those whose entry never followed, so that the timeline may not tell of them."""
    return {row["place"] for row in table.listed([f"{customer_id}#announced"])}


def known_keys(customer: Customer) -> set[str]:
    companies = (customer.subject, *customer.also_rejected) if customer.runs else ()
    return {key for company in companies for key in company_keys(company)}


def known_as(keys: Iterable[str]) -> list[Known]:
    """A row that an older release wrote does not say, so its customer must be read."""
    rows = {row["sk"]: row for key in sorted(keys) for row in table.under(f"known#{key}")}
    return [
        Known(sk, row.get("has_reference") == "True", row.get("has_news") != "False")
        for sk, row in rows.items()
    ]


def reference_moved_to(reference: str, world: World) -> str | None:
    moves = list(table.under(_reference_key(reference, world)))
    return moves[-1]["to"] if moves else None


def stored_case(customer_id: str, case_id: str) -> Case | None:
    row = table.get(customer_id, f"case#{case_id}")
    return Case.model_validate_json(row["body"]) if row else None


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


def cases_of(customer_ids: Iterable[str], shelves: Iterable[str], after: str = "") -> list[tuple[str, Case]]:
    """As `cases`, of a few customers."""
    rows = (row for customer_id in customer_ids for row in table.under(customer_id, "case#", "case#~"))
    shelved = [row for row in rows if row["listing"].rpartition("#")[2] in shelves and row["place"] > after]
    shelved.sort(key=lambda row: row["place"])
    return [(row["place"], Case.model_validate_json(row["body"])) for row in shelved]


def proposing(worlds: Iterable[World], after: str = "") -> Iterator[tuple[str, CustomerSummary]]:
    rows = table.listed([f"{world}#proposals" for world in worlds], after)
    return ((row["place"], CustomerSummary.model_validate_json(row["body"])) for row in rows)


def watched(world: World, after: str = "", last: str = "~") -> Iterator[Watch]:
    """In the order of their ids, which are spread evenly: from `c-4` to `c-8` is a quarter of the book."""
    rows = table.listed([f"{world}#watched"], after, last, 1000)
    return (Watch.model_validate_json(row["body"]) for row in rows)


def rejected_unread(world: World) -> Iterator[Watch]:
    return (Watch.model_validate_json(row["body"]) for row in table.listed([f"{world}#unread"], page=1000))


def watch_of(customer_id: str) -> Watch | None:
    """None once it is no longer watched."""
    row = table.get(customer_id, "watch")
    return Watch.model_validate_json(row["body"]) if row and "listing" in row else None


def last_watched_at(customer_id: str) -> datetime:
    """Or later."""
    row = table.get(customer_id, "watch")
    return Watch.model_validate_json(row["body"]).written_at if row and "listing" not in row else now()


def rewritten(world: World, since: datetime, after: str, last: str) -> Iterator[tuple[str, Watch | None]]:
    """As `watched`, those whose rows were written since. One that is no longer watched comes with None."""
    days = map(date.fromordinal, range(since.toordinal(), now().toordinal() + 1))
    rows = table.listed([f"{world}#written#{day}" for day in days], after, last, 1000)
    for customer_id, copies in groupby(rows, key=lambda row: row["place"]):
        body = max(copies, key=lambda row: (int(row["last_entry"]), row["listing"]))["body"]
        watch = Watch.model_validate_json(body) if body else None
        if watch is None or watch.written_at >= since:
            yield customer_id, watch


def held(after: str = "") -> Iterator[HeldCase]:
    return (HeldCase.model_validate_json(row["body"]) for row in table.listed(["held"], after, page=1000))


def standing_results(customer: Customer) -> list[Result]:
    """Those that a policy would judge again, or none if the customer has ended or one of them is lost."""
    results = []
    for mark in standing_runs(customer) if customer.is_current else ():
        folder = Folder(mark.run_id)
        # A run's rows are written before its draft becomes its result.
        result = folder.get(DRAFT_RESULT, mark.entry) or folder.get(RESULT)
        if result is None:
            return []
        results.append(result)
    return results


def _write_watch(customer: Customer) -> None:
    results = standing_results(customer)
    grounds = grounds_of(customer, results) if results else None
    at = now()
    watch = Watch.of(customer, at, grounds).model_dump_json(exclude_defaults=True)
    # First, so that no row changes unseen. Each day has its own, since a row that moved could dodge a reader.
    copy, of_day = f"written#{at.toordinal() % DAYS_OF_COPIES}", f"{customer.world}#written#{at.date()}"
    _put(customer, copy, watch if customer.is_current else "", of_day, customer.customer_id)
    listing = f"{customer.world}#watched" if customer.is_current else None
    _put(customer, "watch", watch, listing, customer.customer_id)


def _write_case(step: Step) -> None:
    customer = step.after.customer
    if (case := customer.case) and case.last_entry == step.entry.number:
        listing = f"{case.world}#cases#{'closed' if case.closed_at else 'open'}"
        _put(customer, f"case#{case.case_id}", case.model_dump_json(), listing, _queue_place(case))


def _write_known(before: Customer, customer: Customer) -> None:
    for key in _outdated_keys(before, customer):
        table.put(f"known#{key}", customer.customer_id, customer.last_entry, **_known_flags(customer))


def _outdated_keys(before: Customer, customer: Customer) -> set[str]:
    written = known_keys(before) if _known_flags(before) == _known_flags(customer) else set()
    return known_keys(customer) - written


def _known_flags(customer: Customer) -> dict[str, str]:
    is_undecided = undecided_findings(customer) or awaits_approver(customer)
    has_news = customer.is_barred or customer.also_rejected or customer.was_rated_high or is_undecided
    return {"has_reference": str(customer.reference is not None), "has_news": str(bool(has_news))}


def _reference_key(reference: str, world: World) -> str:
    return f"reference#{world}#{id_of_reference(reference)}"


def _queue_place(case: Case) -> str:
    """Escalated, then worst, then longest waiting. Closed cases come after those, newest first."""
    if case.closed_at:
        return f"9{_LAST_MICROSECOND - round(case.closed_at.timestamp() * 1e6):017}{case.case_id}"
    urgency = "0" if case.state == "escalated" else "1"
    risk = get_args(Risk)[::-1].index(case.risk)
    outcome = get_args(Outcome)[::-1].index(case.outcome)
    return f"{urgency}{risk}{outcome}{position(case.opened_at, case.case_id)}"


def _put(customer: Customer, sk: str, body: str, listing: str | None, place: str) -> None:
    listed = {"listing": listing, "place": place} if listing else {}
    table.put(customer.customer_id, sk, customer.last_entry, body=body, **listed)
