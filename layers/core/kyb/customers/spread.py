"""Carries a rejection or a true match to the other customers that it bears on. Each can run twice."""

from kyb.domain.actor import KYB
from kyb.domain.customer.acts.monitoring import Flagged
from kyb.domain.customer.acts.restriction import Lifted, Restricted
from kyb.domain.customer.history import is_twin, rejection_reason
from kyb.domain.customer.identity import is_surely_same_company
from kyb.domain.customer.state import Customer
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.value import now
from kyb.steps.flag import flag
from kyb.steps.links import tell_the_linked
from kyb.storage import timeline
from kyb.storage.belonging import twins


def spread_rejection(rejected: Customer) -> None:
    def next_entry(twin: Customer) -> Flagged | None:
        if twin.is_current and not twin.true_matches and is_twin(rejected, twin, twin.subject):
            return flag(twin, rejection_reason(rejected, twin))
        return None

    if rejected.rejection:
        for twin in twins(rejected, rejected.subject, with_news=False):
            timeline.append(twin.customer_id, next_entry)
        tell_the_linked(rejected)


def spread_restriction(restricted: Customer) -> None:
    def next_entry(twin: Customer) -> Restricted | None:
        new = tuple(it for it in restricted.true_matches if not twin.true_match_of(it.hit_id))
        if new and twin.is_current and not (twin.is_ambiguous or restricted.is_ambiguous):
            return Restricted(at=now(), by=KYB.id, by_name=KYB.name, true_matches=new)
        return None

    if restricted.true_matches:
        for twin in twins(restricted, restricted.subject, with_news=False):
            if is_surely_same_company(twin.subject, restricted.subject):
                timeline.append(twin.customer_id, next_entry)
        tell_the_linked(restricted)


def spread_lifting(customer: Customer, lifted: Lifted) -> None:
    """A match that was confirmed since is not lifted with it."""

    def is_lifted(match: TrueMatch) -> bool:
        return match.at <= lifted.at

    def next_entry(twin: Customer) -> Lifted | None:
        if twin.true_matches and all(map(is_lifted, twin.true_matches)):
            return lifted.model_copy(
                update={"at": now(), "lifted_on": customer.customer_id, "proposal": None}
            )
        return None

    for twin in twins(customer, customer.subject, with_news=True):
        if is_surely_same_company(twin.subject, customer.subject):
            timeline.append(twin.customer_id, next_entry)
