"""A customer as the API gives it: today or on an earlier day, with a bounded part of its timeline."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from itertools import takewhile

from kyb.domain.book.watch import Watch
from kyb.domain.customer.acts.erasure import Erased, redacted
from kyb.domain.customer.details import LastScreened
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.naming import in_words
from kyb.domain.customer.record import CustomerRecord, TimelinePage
from kyb.domain.customer.state import Customer
from kyb.domain.errors import NoSuchRecord
from kyb.domain.value import now
from kyb.storage import customer_index, passes, timeline
from kyb.storage.linked import links_of
from kyb.storage.policies import current_policy

PAGE_ENTRIES = 200
PAGE_BYTES = 1_000_000
"""An entry that is larger has a page to itself."""
ENTRIES_AFTER_AN_ACT = 20


def after_act(customer: Customer) -> CustomerRecord:
    return _record(customer, ENTRIES_AFTER_AN_ACT)


def as_of(customer: Customer, day: date | None, *, with_links: bool = True) -> CustomerRecord:
    """As it was known at the end of that day, in UTC, with when it was last screened and is next checked."""
    until = min(now(), datetime.combine(day, time.max, UTC)) if day else now()
    known = _known_at(customer, until) if day else customer
    record = _record(known, PAGE_ENTRIES)
    record.last_screened = _last_screened(known, until)
    if with_links and day is None:
        record.links = links_of(customer)
    if known.is_watched and not (watch := Watch.of(known, until)).needs_input:
        record.next_recheck_on = watch.next_recheck_on(current_policy().monitoring.recheck_days)
    return record


def whole(customer: Customer) -> CustomerRecord:
    """For a dossier or a bundle."""
    # An export is kept, and must not keep the names of other customers beyond their erasure.
    record = as_of(customer, None, with_links=False)
    while record.timeline_cursor:
        record.reach_back(timeline_page(customer, int(record.timeline_cursor)))
    return record


def timeline_page(customer: Customer, last: int, most: int = PAGE_ENTRIES) -> TimelinePage:
    """The entries up to the one numbered `last`."""
    entries = timeline.newest(customer.customer_id, last, most, PAGE_BYTES)
    if customer.status == "erased":
        entries = [redacted(entry) for entry in entries]
    closed_ids = (entry.effects.closed_case_id for entry in entries if entry.effects)
    cases = (customer_index.stored_case(customer.customer_id, case_id) for case_id in closed_ids if case_id)
    earlier = entries[0].number - 1 if entries else 0
    return TimelinePage(
        timeline=tuple(entries),
        cases=() if customer.status == "erased" else tuple(filter(None, cases)),
        next_cursor=str(earlier) if earlier else None,
        names=_names_for(customer, entries),
    )


def _names_for(customer: Customer, entries: Sequence[Entry]) -> dict[str, str]:
    """An entry can refer to a run or a proposal that lies before its page."""
    names = {document.document_id: document.name for document in customer.documents}
    for entry in entries:
        names |= entry.introduces()
    run_ids = {getattr(act, "run_id", None) for act in (*entries, *customer.clearances, *customer.unresolved)}
    proposals = {getattr(entry, "proposal", None) for entry in entries}
    proposals.update(number for entry in entries if entry.effects for number in entry.effects.voided)
    earlier = [
        *(timeline.entry_of_run(customer.customer_id, it) for it in run_ids if it and it not in names),
        *(timeline.entry(customer.customer_id, it) for it in proposals if it and it < entries[0].number),
    ]
    for referred in filter(None, earlier if customer.status != "erased" else ()):
        names |= referred.introduces()
    return {id: in_words(name, names) if id.startswith("proposal") else name for id, name in names.items()}


def _record(customer: Customer, most: int) -> CustomerRecord:
    policy = current_policy()
    record = CustomerRecord.of(customer.under(policy), timeline_page(customer, customer.last_entry, most))
    record.rating_thresholds = {"medium": policy.rating.medium, "high": policy.rating.high}
    return record


def _known_at(customer: Customer, moment: datetime) -> Customer:
    steps = list(timeline.steps(customer.customer_id))
    for step in steps:
        if isinstance(step.entry, Erased) and step.entry.at > moment:
            raise NoSuchRecord(f"What was known on {moment.date()} was erased on {step.entry.at.date()}.")
    until_then = list(takewhile(lambda step: step.entry.at <= moment, steps))
    if not until_then:
        first = steps[0].entry.at.date()
        raise NoSuchRecord(
            f"Nothing was known of this customer on {moment.date()}: its first run ended on {first}."
        )
    return until_then[-1].after.customer


def _last_screened(customer: Customer, until: datetime) -> LastScreened | None:
    """By a run, or by a later pass if that screens every name."""
    if customer.ended_on:
        until = datetime.combine(customer.ended_on, time.min, UTC)
    is_swept = customer.runs and customer.world == "real" and not customer.has_unwatched_names
    last = passes.newest(until) if is_swept else None
    if last and last.versions and last.started_at > customer.require_runs().last_ended_at:
        return LastScreened(at=last.started_at, pass_id=last.pass_id, lists=last.as_of(until).lists)
    if by_run := customer.last_screened:
        return by_run.model_copy(update={"lists": tuple(used.as_of(until) for used in by_run.lists)})
    return None
