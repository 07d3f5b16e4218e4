"""Opens a case where a customer is linked to a rejected one or to a true match. Each can run twice."""

from kyb.domain.customer.acts.monitoring import Flagged
from kyb.domain.customer.identity import is_same_company
from kyb.domain.customer.linked import Shared, link_reason
from kyb.domain.customer.state import Customer
from kyb.steps.flag import flag
from kyb.steps.twins import tell_the_twins
from kyb.storage import tie_index, timeline
from kyb.storage.linked import barred_sharing


def tell_the_linked(barred: Customer) -> None:
    ties = [tie for tie in tie_index.stored_ties(barred.customer_id) if tie.weight != "other"]
    for other_id, shared in tie_index.sharing(barred, ties, "all").items():
        as_it_has_them = [Shared(each.theirs, each.own, each.is_crowded) for each in shared]
        _flag_link(other_id, barred, as_it_has_them)


def hear_of_the_barred(customer: Customer) -> None:
    for barred, shared in barred_sharing(customer, tie_index.stored_ties(customer.customer_id)):
        _flag_link(customer.customer_id, barred, shared)


def _flag_link(customer_id: str, barred: Customer, shared: list[Shared]) -> None:
    def next_entry(customer: Customer) -> Flagged | None:
        if not customer.is_current or is_same_company(customer.subject, barred.subject):
            return None
        return flag(customer, link_reason(barred, shared))

    if any(each.is_strong for each in shared):
        tell_the_twins(timeline.append(customer_id, next_entry))
