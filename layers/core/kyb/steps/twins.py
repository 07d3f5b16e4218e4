"""Carries an undecided finding to the company's other references, and a hit to what it owns."""

from collections.abc import Iterator
from functools import partial

from kyb.domain.customer.acts.monitoring import Flagged
from kyb.domain.customer.history import undecided_findings, undecided_reasons
from kyb.domain.customer.identity import is_surely_same_company
from kyb.domain.customer.state import Customer
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason, about
from kyb.domain.run.result import Registration, Result
from kyb.steps.flag import flag
from kyb.storage import timeline
from kyb.storage.belonging import twins


def tell_the_twins(customer: Customer) -> None:
    """It can run twice."""
    # A held case may be a source's fault, and a rejection or a true match is spread as such.
    if customer.open_case is None or customer.is_barred or not undecided_findings(customer):
        return
    for twin in twins(customer, customer.subject, with_news=False):
        while _next_flag(customer, twin):
            twin = timeline.append(twin.customer_id, partial(_next_flag, customer))


def reasons_from_owners(customer: Customer, result: Result) -> Iterator[Reason]:
    """An owner that is a customer itself may have a hit on somebody whom no register names."""
    raised = {(hit.list, hit.entry_id) for hit in result.screening.hits}
    for party in result.ownership.parties:
        if party.id == SUBJECT or party.kind == "person" or party.country is None:
            continue
        subject = Registration(name=party.name, country=party.country, number=party.number)
        for owner in twins(customer, subject, with_news=True):
            hits = (hit for concern in undecided_findings(owner) for hit in concern.hits)
            unseen = sorted(hit.hit_id for hit in hits if (hit.list, hit.entry_id) not in raised)
            if unseen and not owner.is_barred:
                handle = owner.reference or owner.customer_id
                message = f"Nobody has decided on a hit of its owner {party.name}, customer {handle}."
                yield Reason(code=Code.earlier_finding_open, about=about(*unseen), message=message)


def _next_flag(finder: Customer, twin: Customer) -> Flagged | None:
    if not (twin.is_current and is_surely_same_company(twin.subject, finder.subject)):
        return None
    return next(filter(None, (flag(twin, reason) for reason in undecided_reasons(finder, twin))), None)
