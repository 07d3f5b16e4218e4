"""Approves, rejects or escalates."""

from collections.abc import Iterator

from kyb.customers.acts import record
from kyb.customers.four_eyes import with_second_person
from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.case_rules import approval_obstacle, approval_warning
from kyb.domain.customer.review import Decision, NewDecision
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Decided, Proposal
from kyb.domain.errors import Conflict
from kyb.domain.run.policy import FourEyesAct


def decide(actor: Actor, run_id: str, sent: NewDecision) -> Decision:
    actor.require("analyst")
    finished = finished_run(run_id)
    if sent.result_hash not in (None, finished.result_hash):
        raise Conflict("result_hash: is not the hash of this run's result; read the result again")
    decision = Decided(**finished.signature(actor), decision=sent.decision, reason=sent.reason)

    def vet(customer: Customer) -> Decided | Proposal:
        if sent.decision != "escalate" and customer.is_escalated:
            actor.require("approver")
        if sent.decision != "approve":
            return decision
        approval = decision.model_copy(update={"warning": approval_warning(customer, run_id)})
        if approval_obstacle(customer, run_id):
            return approval
        return with_second_person(actor, customer, approval, "approve", _grounds(customer, run_id))

    _, entry = record(finished.entered().customer_id, decision, sent.last_entry, vet)
    return Decision.model_validate(dict(entry))


def _grounds(customer: Customer, run_id: str) -> Iterator[FourEyesAct]:
    if customer.rejection or any(reason.code == "previously_rejected" for reason in customer.unresolved):
        yield "overturn_rejection"
    risks = {customer.rating.level, customer.runs[run_id].risk, *(it.risk for it in customer.unresolved)}
    if risks & {"high", "critical"}:
        yield "approve_high_risk"
    if customer.is_escalated:
        yield "approve_escalated"
    yield "approve"
