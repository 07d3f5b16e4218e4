"""Confirms or declines what a colleague has proposed."""

from collections.abc import Callable

from kyb.customers.acts import record, signed
from kyb.customers.clear import clear
from kyb.customers.decide import decide
from kyb.customers.dismiss import dismiss
from kyb.customers.erase import erase
from kyb.domain.actor import Actor
from kyb.domain.customer.dismissal import NewDismissal
from kyb.domain.customer.review import NewClearance, NewDecision, Reasoned, Seconded
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Declined, Proposal, ProposedAct
from kyb.domain.errors import Conflict, NoSuchRecord
from kyb.storage import timeline


def confirm(actor: Actor, customer: Customer, number: int, sent: Reasoned) -> Customer:
    """Does the proposed act as the second person."""
    actor.require("approver")
    proposal = _made(customer, number)
    # Bound to the state just read, so that a proposal which is voided meanwhile is not made anew.
    last_entry = customer.last_entry if sent.last_entry is None else sent.last_entry
    if proposal in customer.proposals:
        _ACTS[proposal.act](actor, customer, proposal, sent.model_copy(update={"last_entry": last_entry}))
    elif not _was_confirmed_by(actor, customer, proposal):
        raise _settled(proposal)
    current = timeline.load(customer.customer_id)
    timeline.publish(current)
    return current


def decline(actor: Actor, customer: Customer, number: int, sent: Reasoned) -> Customer:
    """An approver declines it, or its author takes it back."""
    actor.require("analyst")
    proposal = _made(customer, number)
    if proposal.by != actor.id:
        actor.require("approver")
    refusal = Declined(**signed(actor), proposal=number, reason=sent.reason)

    def vet(current: Customer) -> Declined:
        if proposal not in current.proposals:
            raise _settled(proposal)
        return refusal

    return record(customer.customer_id, refusal, sent.last_entry, vet)[0]


def _approve(actor: Actor, _: Customer, proposal: Proposal, sent: Reasoned) -> object:
    return decide(actor, str(proposal.run_id), NewDecision(decision="approve", **dict(sent)))


def _clear(actor: Actor, _: Customer, proposal: Proposal, sent: Reasoned) -> object:
    return clear(actor, str(proposal.run_id), NewClearance(hit_id=str(proposal.hit_id), **dict(sent)))


def _dismiss(actor: Actor, _: Customer, proposal: Proposal, sent: Reasoned) -> object:
    return dismiss(
        actor, str(proposal.run_id), NewDismissal(finding_id=str(proposal.finding_id), **dict(sent))
    )


def _erase(actor: Actor, customer: Customer, _: Proposal, sent: Reasoned) -> object:
    return erase(actor, customer, sent)


_ACTS: dict[ProposedAct, Callable[[Actor, Customer, Proposal, Reasoned], object]] = {
    "approve": _approve,
    "clear": _clear,
    "erase": _erase,
    "dismiss": _dismiss,
}


def _made(customer: Customer, number: int) -> Proposal:
    for entry in customer.timeline:
        if entry.number == number and isinstance(entry, Proposal):
            return entry
    raise NoSuchRecord(f"Entry {number} of this customer's timeline is no proposal.")


def _was_confirmed_by(actor: Actor, customer: Customer, proposal: Proposal) -> bool:
    last = customer.timeline[-1]
    return isinstance(last, Seconded) and (last.by, last.proposal) == (actor.id, proposal.number)


def _settled(proposal: Proposal) -> Conflict:
    return Conflict(f"Proposal {proposal.number} waits no more: it was settled, or new evidence voided it.")
