"""What every act of a person goes through: it is recorded once, and never over an entry that they missed."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from kyb.domain.actor import Actor
from kyb.domain.customer.case_rules import repeat_of
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import AnyEntry, Proposal
from kyb.domain.errors import AwaitsSecondPerson, Conflict
from kyb.domain.run.policy import Policy, load_policy
from kyb.domain.value import digest, now
from kyb.settings import load_settings
from kyb.storage import timeline

Act = TypeVar("Act", bound=AnyEntry)


def current_policy() -> Policy:
    return load_policy(load_settings().policy)


def signed(actor: Actor) -> dict[str, Any]:
    return {"by": actor.id, "by_name": actor.name, "at": now()}


def record(
    customer_id: str,
    act: Act,
    last_entry: int | None,
    vet: Callable[[Customer], Act | Proposal] | None = None,
) -> tuple[Customer, Act]:
    """Returns the customer after the act, and the act's entry, which is an earlier one if this is a repeat.

    `vet` sees the very state that the entry will follow. It raises to refuse the act, or returns what to
    record: the act, perhaps amended, or a proposal, upon which this raises `AwaitsSecondPerson`.
    """
    key = digest(act.model_dump(mode="json", exclude={"at", "by_name"}))[:16]

    def next_entry(customer: Customer) -> AnyEntry | None:
        if repeat_of(customer, key, last_entry):
            return None
        if customer.status == "erased":
            raise Conflict("This customer has been erased.")
        return (vet(customer) if vet else act).model_copy(update={"key": key, "at": now()})

    customer = timeline.append(customer_id, next_entry)
    entry = next(entry for entry in reversed(customer.timeline) if entry.key == key)
    if isinstance(entry, Proposal):
        raise AwaitsSecondPerson(
            f"Nothing has changed yet: the policy wants a second person for this ({entry.ground}). "
            f"It waits for an approver as proposal {entry.number} of customer {customer_id}."
        )
    return customer, cast(Act, entry)
