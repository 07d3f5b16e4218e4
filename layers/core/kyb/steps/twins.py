"""Puts an undecided finding before the company's other references. It can run twice."""

from functools import partial

from kyb.domain.customer.acts.monitoring import Flagged
from kyb.domain.customer.history import undecided_findings, undecided_reasons
from kyb.domain.customer.identity import is_surely_same_company
from kyb.domain.customer.state import Customer
from kyb.steps.flag import flag
from kyb.storage import timeline
from kyb.storage.belonging import twins


def tell_the_twins(customer: Customer) -> None:
    # A held case may be a source's fault, and a rejection or a true match is spread as such.
    if customer.open_case is None or customer.is_barred or not undecided_findings(customer):
        return
    for twin in twins(customer, customer.subject, with_news=False):
        while _next_flag(customer, twin):
            twin = timeline.append(twin.customer_id, partial(_next_flag, customer))


def _next_flag(finder: Customer, twin: Customer) -> Flagged | None:
    if not (twin.is_current and is_surely_same_company(twin.subject, finder.subject)):
        return None
    return next(filter(None, (flag(twin, reason) for reason in undecided_reasons(finder, twin))), None)
