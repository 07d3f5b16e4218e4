"""When a customer may be erased, and what is left of it. docs/retention.md gives the law behind this."""

import re
from datetime import date

from kyb.domain.book.name_search import people_in, search_words, searched_names
from kyb.domain.customer.state import Customer, CustomerSummary
from kyb.domain.customer.timeline import AnyEntry, Erased, Held, Redacted
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.policy import Retention

LEFT_OUT = "[erased]"


def is_past_retention(customer: CustomerSummary, retention: Retention, today: date) -> bool:
    has_ended = customer.status in ("closed", "rejected")
    return has_ended and customer.ended_on is not None and retention.until(customer.ended_on) <= today


def obstacle(customer: Customer, retention: Retention, today: date) -> str | None:
    """Every ground on which the records must be kept, each with its date."""
    grounds = []
    if customer.is_current or customer.ended_on is None:
        grounds.append(
            f"The relationship has not ended. If it were closed today, its records would be kept until "
            f"{retention.until(today)}."
        )
    elif not is_past_retention(customer, retention, today):
        grounds.append(
            f"The relationship ended on {customer.ended_on}, and retention lasts until "
            f"{retention.until(customer.ended_on)}."
        )
    elif case := customer.open_case:
        grounds.append(f"Case {case.case_id} has been open since {case.opened_at.date()}; decide it first.")
    if customer.on_hold:
        hold = next(entry for entry in reversed(customer.timeline) if isinstance(entry, Held))
        grounds.append(f"It has been under a legal hold since {hold.at.date()}: {hold.reason}")
    return " ".join(grounds) or None


def erased(customer: Customer, tombstone: Erased) -> Customer:
    """Nothing of the past can be read from here on, however far the deleting has come."""
    return Customer(
        customer_id=customer.customer_id,
        status="erased",
        is_demo=tombstone.is_demo,
        last_entry=tombstone.number,
        timeline=tuple(map(redacted, customer.timeline)),
    )


def redacted(entry: AnyEntry) -> Erased | Redacted:
    """A blank keeps the entry's number taken, so that no late writer can use it."""
    return entry if isinstance(entry, Erased) else Redacted(number=entry.number, at=entry.at, by="kyb")


def without_names(text: str, customer: Customer) -> str:
    """The reason for an erasure is kept, and people write in it who asked."""
    runs = customer.runs.values()
    companies = {name for run in runs for name in searched_names(run.request, run.company)}
    companies |= {party.name for run in runs for party in run.parties if party.kind == "company"}
    people = {name for run in runs for name in people_in(run)}
    # Whole names first, since some scripts leave no space around a word.
    for name in sorted({*companies, *people, customer.reference or ""}, key=len, reverse=True):
        if len(name) > 3 or not name.isascii():
            text = re.sub(re.escape(name), LEFT_OUT, text, flags=re.IGNORECASE)
    telling = {word for name in companies for word in search_words(name)}
    telling |= {word for name in people for word in words(name)}

    def hide(found: re.Match[str]) -> str:
        return LEFT_OUT if any(len(word) > 1 and word in telling for word in words(found[0])) else found[0]

    return re.sub(r"[^\W_]+", hide, text)
