"""Working as a team: who has a case, notes, and the acts that wait for a second person."""

from typing import Literal, Self

from kyb.domain.actor import Actor
from kyb.domain.customer.entry import Act, Entry
from kyb.domain.customer.review import Proposal
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict


class Assigned(Act):
    kind: Literal["assignment"] = "assignment"
    case_id: str
    assignee: str | None
    assignee_name: str | None = None

    def sentence(self) -> str:
        return f"Assigned the case to {self.assignee_name}." if self.assignee else "Released the case."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        case = customer.open_case
        if case is None or case.case_id != self.case_id:
            raise Conflict(f"Case {self.case_id} is closed.")
        if case.assignee and not case.is_assigned_to(actor):
            actor.require("approver")
        return self

    def apply(self, customer: Customer) -> None:
        if case := customer.open_case:
            case.assignee, case.assignee_name = self.assignee, self.assignee_name


class Noted(Act):
    kind: Literal["note"] = "note"
    text: str

    def sentence(self) -> str:
        return f"Noted: {self.text}"


class Proposed(Proposal, Entry):
    def apply(self, customer: Customer) -> None:
        customer.proposals = (*customer.proposals, Proposal.model_validate(dict(self)))
        customer.needs_two[self.matter] = self.ground


class Declined(Act):
    """An approver declines a proposal, or its author takes it back. The matter still takes two people."""

    kind: Literal["proposal_declined"] = "proposal_declined"
    proposal: int
    reason: str

    def sentence(self) -> str:
        return f"Declined proposal {self.proposal}: {self.reason}"

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if waiting_proposal(customer, self.proposal).by != actor.id:
            actor.require("approver")
        return self

    def apply(self, customer: Customer) -> None:
        customer.proposals = tuple(each for each in customer.proposals if each.number != self.proposal)


def waiting_proposal(customer: Customer, number: int) -> Proposal:
    for proposal in customer.proposals:
        if proposal.number == number:
            return proposal
    raise Conflict(f"Proposal {number} waits no more: it was settled, or new evidence voided it.")
