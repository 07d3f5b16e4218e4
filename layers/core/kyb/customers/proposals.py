"""Confirms what a colleague has proposed."""

from kyb.customers.clear import clear
from kyb.customers.decide import decide
from kyb.customers.dismiss import dismiss
from kyb.customers.erase import erase
from kyb.customers.restrict import lift
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.team import Proposed, waiting_proposal
from kyb.domain.customer.dismissal import NewDismissal
from kyb.domain.customer.review import Reasoned, SecondPerson
from kyb.domain.customer.sent import NewClearance, NewDecision
from kyb.domain.customer.state import Customer
from kyb.domain.errors import NoSuchRecord
from kyb.storage import timeline


def confirm(actor: Actor, customer: Customer, number: int, sent: Reasoned) -> Customer:
    """Does the proposed act as the second person."""
    actor.require("approver")
    require_proposal(customer, number)
    last = timeline.entry(customer.customer_id, customer.last_entry)
    is_repeat = isinstance(last, SecondPerson) and (last.by, last.proposal) == (actor.id, number)
    if not is_repeat:
        proposal = waiting_proposal(customer, number)
        # Bound to the state just read, so that a proposal which is voided meanwhile is not made anew.
        last_entry = customer.last_entry if sent.last_entry is None else sent.last_entry
        sent, run_id = Reasoned(reason=sent.reason, last_entry=last_entry), str(proposal.run_id)
        match proposal.act:
            case "approve":
                decide(actor, run_id, NewDecision(decision="approve", **dict(sent)))
            case "clear":
                clear(actor, run_id, NewClearance(hit_id=str(proposal.hit_id), **dict(sent)))
            case "dismiss":
                dismiss(actor, run_id, NewDismissal(finding_id=str(proposal.finding_id), **dict(sent)))
            case "lift":
                lift(actor, customer, sent)
            case "erase":
                erase(actor, customer, sent)
    return timeline.publish(customer.customer_id)


def require_proposal(customer: Customer, number: int) -> None:
    is_entry = 1 <= number <= customer.last_entry
    if not (is_entry and isinstance(timeline.entry(customer.customer_id, number), Proposed)):
        raise NoSuchRecord(f"Entry {number} of this customer's timeline is no proposal.")
