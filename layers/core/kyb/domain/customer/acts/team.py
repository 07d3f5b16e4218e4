"""Working as a team: who has a case, notes, and the acts that wait for a second person."""

from typing import Literal, Self

from kyb.domain.actor import Actor
from kyb.domain.customer.entry import Act, Entry
from kyb.domain.customer.naming import names_behind
from kyb.domain.customer.review import Proposal
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict


class Assigned(Act):
    kind: Literal["assignment"] = "assignment"
    case_id: str
    assignee: str | None
    assignee_name: str | None = None

    def sentence(self) -> str:
        if self.assignee == self.by:
            return "Took the case."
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
        return "Added a note."

    @property
    def said(self) -> str:
        return self.text


class Proposed(Proposal, Entry):
    def introduces(self) -> dict[str, str]:
        return {f"proposal {self.number}": f"the proposal to {self.wish}"}

    def apply(self, customer: Customer) -> None:
        about = names_behind(customer.concerns.values()).get(self.hit_id or self.finding_id or "")
        customer.proposals = (*customer.proposals, Proposal.model_validate(dict(self) | {"about": about}))
        customer.needs_two[self.matter] = self.ground


class Declined(Act):
    """An approver declines a proposal, or its author takes it back. The matter still takes two people."""

    kind: Literal["proposal_declined"] = "proposal_declined"
    proposal: int
    reason: str
    is_own: bool = False

    def sentence(self) -> str:
        return f"{'Took back' if self.is_own else 'Declined'} proposal {self.proposal}."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        is_own = waiting_proposal(customer, self.proposal).by == actor.id
        if not is_own:
            actor.require("approver")
        return self.model_copy(update={"is_own": is_own})

    def apply(self, customer: Customer) -> None:
        customer.proposals = tuple(each for each in customer.proposals if each.number != self.proposal)


def waiting_proposal(customer: Customer, number: int) -> Proposal:
    for proposal in customer.proposals:
        if proposal.number == number:
            return proposal
    raise Conflict(f"Proposal {number} waits no more: it was settled, or new evidence voided it.")
