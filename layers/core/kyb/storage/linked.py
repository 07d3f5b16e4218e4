"""The customers to which one is linked."""

from collections.abc import Iterator, Sequence

from kyb.domain.customer.identity import is_same_company
from kyb.domain.customer.linked import CustomerLink, Shared, link_reason, link_to
from kyb.domain.customer.state import Customer
from kyb.domain.customer.summary import Named
from kyb.domain.customer.ties import Tie, ties_of
from kyb.domain.run.report import Reason
from kyb.domain.run.result import Registration, Result
from kyb.storage import customer_index, tie_index, timeline


def links_of(customer: Named) -> tuple[CustomerLink, ...]:
    """To rejected and restricted customers first."""
    found = tie_index.sharing(customer, tie_index.stored_ties(customer.customer_id), "first")
    others = ((customer_index.summary_of(other_id), shared) for other_id, shared in found.items())
    return tuple(link_to(other, shared) for other, shared in others if other and other.status != "erased")


def link_reasons(customer: Customer, subject: Registration, result: Result) -> Iterator[Reason]:
    """The same company under another reference is no link: it has reasons of its own."""
    for other, shared in barred_sharing(customer, ties_of(result)):
        if not is_same_company(other.subject, subject):
            yield link_reason(other, shared)


def barred_sharing(customer: Named, ties: Sequence[Tie]) -> Iterator[tuple[Customer, list[Shared]]]:
    """The index keeps its mark after an overturn, so each customer is read."""
    for other_id, shared in tie_index.sharing(customer, ties, "barred").items():
        other = timeline.load(other_id)
        if other.is_barred:
            yield other, shared
