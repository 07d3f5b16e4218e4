"""Approving, rejecting and escalating."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from kyb.domain.actor import Actor
from kyb.domain.customer.concerns import CaseReason, Concern, SeenHit
from kyb.domain.customer.details import CustomerDetails
from kyb.domain.customer.entry import Act, Move
from kyb.domain.customer.identity import is_same_company
from kyb.domain.customer.review import Decision, ProposedAct
from kyb.domain.customer.run_ended import RunEnded, known_as
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.run.policy import HIGH_RISKS, FourEyesAct, Risk
from kyb.domain.run.reasons import Code

_VERBS = {"approve": "Approved", "reject": "Rejected", "escalate": "Escalated"}


class Decided(Act, Decision):
    kind: Literal["decision"] = "decision"
    overturns: bool = False
    """It approves a customer that was rejected."""
    run: SkipJsonSchema[RunEnded | None] = Field(None, exclude=True)
    """The entry of the run that is decided on. Only the rules need it, so it is not stored."""

    @property
    def has_sequel(self) -> bool:
        return self.decision == "reject" or self.overturns

    @property
    def proposed_as(self) -> ProposedAct | None:
        return "approve" if self.decision == "approve" else None

    @property
    def briefed_as(self) -> tuple[str, str | None]:
        return self.decision, None

    def sentence(self) -> str:
        warning = f" {self.warning}" if self.warning else ""
        return f"{_VERBS[self.decision]} the customer on run {self.run_id}{self.as_proposed}.{warning}"

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if self.decision == "escalate":
            if customer.is_escalated:
                raise Conflict("The case is escalated already. An approver must decide it.")
            return self
        if customer.is_escalated:
            actor.require("approver")
        if self.decision == "approve":
            return self._vet_approval(customer)
        if not is_same_company(customer.subject, self._run.subject):
            raise Conflict(
                f"The run is about {self._run.subject.name}, and this customer is now {customer.name}. "
                "To reject the former, check it under a reference of its own."
            )
        if customer.rejection and customer.open_case is None:
            raise Conflict(f"This customer was rejected on {customer.rejection.at.date()}, and that stands.")
        return self

    def grounds(self, customer: Customer) -> Iterator[FourEyesAct]:
        return approval_grounds(customer, self._run.risk)

    def apply(self, customer: Customer) -> Move | None:
        run = self._run
        if self.decision == "escalate":
            return Move("escalated", run.run_id, run.cause)
        if self.decision == "reject":
            # The concerns stay open, for whoever overturns it.
            customer.rejection = Decision.model_validate(dict(self))
            customer.meet("renewed", self.ending)
            if customer.open_case:
                customer.ended_on = None
            return Move("rejected")
        for concern in self._shown(customer):
            concern.meet("approved", self.ending)
        customer.accepted_owners |= run.owners
        customer.proposals = tuple(each for each in customer.proposals if each.act != "approve")
        return Move("approved", run.run_id, run.cause)

    def _vet_approval(self, customer: Customer) -> Self:
        if obstacle := approval_obstacle(customer, customer.unresolved, self._run):
            raise Conflict(obstacle)
        if not all(watched.is_screened for watched in customer.watched.values()):
            raise Conflict(
                "Someone who was declared has not been screened yet. "
                "Wait for the check that is under way, or check the company again."
            )
        if customer.has_document_unseen_by(customer.require_runs().latest.started_at):
            raise Conflict(
                "A document has just been attached that may name a listed party. "
                "Wait for the check that is under way, or check the company again."
            )
        shown = self._shown(customer)
        left = dict.fromkeys(concern.code for concern in customer.unresolved if concern not in shown)
        if not left:
            return self.model_copy(update={"overturns": customer.rejection is not None})
        later = f"later runs gave {', '.join(left)}. See {customer.latest_run_id}."
        if not shown:
            raise Conflict(f"An approval of this run would accept nothing, because {later}")
        return self.model_copy(update={"warning": f"The case stays open: {later}"})

    def _shown(self, customer: Customer) -> list[Concern]:
        """A run shows its own reasons, and whatever was open when it ended or has been flagged on it."""
        run = self._run
        own = {concern.id for reason in run.reasons if (concern := known_as(customer, reason))}
        is_last = customer.require_runs().last_entry == run.number
        return [
            concern
            for concern in customer.unresolved
            if is_last or concern.id in own or concern.opened_in <= run.number or concern.run_id == run.run_id
        ]

    @property
    def _run(self) -> RunEnded:
        if self.run is None:
            raise LookupError("A decision needs the entry of its run.")
        return self.run


def approval_grounds(customer: Customer, run_risk: Risk = "low") -> Iterator[FourEyesAct]:
    if customer.rejection or any(it.code == Code.previously_rejected for it in customer.unresolved):
        yield "overturn_rejection"
    risks = (customer.rating.level, run_risk, *(it.risk for it in customer.unresolved))
    was_high_risk = customer.open_case is not None and customer.open_case.was_high_risk
    if was_high_risk or any(risk in HIGH_RISKS for risk in risks):
        yield "approve_high_risk"
    if customer.is_escalated:
        yield "approve_escalated"
    yield "approve"


def approval_obstacle(
    customer: CustomerDetails, unresolved: Iterable[CaseReason], run: RunEnded
) -> str | None:
    """Why an approval of this run could accept nothing, and what would allow one."""
    if customer.true_matches:
        return "This customer is restricted, and an approval does not end that. Lift the restriction first."
    if customer.closed_at:
        return "The relationship has ended, and nobody has watched it since; check the company again."
    if run.status == "failed":
        return "The run failed; check the company again."
    if run.company is None and run.verification is None:
        advice = (
            "choose a candidate"
            if run.status == "needs_input"
            else "correct the request or verify a document"
        )
        return f"The run identified no company; {advice}, or reject it."
    if not is_same_company(customer.subject, run.subject):
        return f"The run is about another company than this customer's latest, {customer.latest_run_id}."
    if hits := uncleared_sanctions(customer, unresolved):
        return f"An approval does not accept a sanctions hit. If it is false, clear it first: {listed(hits)}."
    return None


def uncleared_sanctions(customer: CustomerDetails, reasons: Iterable[CaseReason]) -> list[SeenHit]:
    hits = (hit for reason in reasons for hit in reason.hits if hit.topic == "sanction")
    return list({hit.hit_id: hit for hit in hits if not customer.is_cleared(hit)}.values())


def listed(hits: list[SeenHit]) -> str:
    return ", ".join(f"{hit.hit_id} in run {hit.run_id}" for hit in hits[:5])
