"""Approves, rejects or escalates."""

from kyb.customers.acts import record
from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.decisions import Decided, listed, uncleared_sanctions
from kyb.domain.customer.review import Decision
from kyb.domain.customer.sent import NewDecision
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.storage import under_way
from kyb.storage.belonging import twins


def decide(actor: Actor, run_id: str, sent: NewDecision) -> Decision:
    actor.require("analyst")
    finished = finished_run(run_id)
    if sent.result_hash not in (None, finished.result_hash):
        raise Conflict("result_hash: is not the hash of this run's result; read the result again")
    signature = finished.signature(actor)
    decision = Decided(**signature, decision=sent.decision, reason=sent.reason, run=finished.entry())

    def admit(customer: Customer) -> None:
        if sent.decision == "approve":
            refuse_over_twins_hit(customer)
        elif sent.decision == "reject":
            refuse_during_correction(customer)

    done = record(actor, finished.customer_id, decision, sent.last_entry, admit=admit)
    return Decision.model_validate(dict(done.entry))


def refuse_during_correction(customer: Customer) -> None:
    """A rejection or a verification would pass to the company that the customer is about to become."""
    if rival := under_way.read(customer.customer_id).rival_of(customer.subject):
        run_id, company = rival
        raise Conflict(f"Run {run_id} is correcting this customer to {company.name}. Wait for it.")


def refuse_over_twins_hit(customer: Customer) -> None:
    """A hit of its own is the act's to refuse."""
    if uncleared_sanctions(customer, customer.unresolved):
        return
    for twin in twins(customer, customer.subject, with_news=True):
        if twin.true_matches and not twin.is_ambiguous:
            raise Conflict(
                f"The same company is restricted as customer {twin.reference or twin.customer_id}."
            )
        if hits := [it for it in uncleared_sanctions(twin, twin.unresolved) if not customer.is_cleared(it)]:
            handle = twin.reference or twin.customer_id
            raise Conflict(
                f"The same company has an open sanctions hit as customer {handle}. "
                f"If it is false, clear it first: {listed(hits)}."
            )
