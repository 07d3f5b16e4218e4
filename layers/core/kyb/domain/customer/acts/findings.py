"""Dismissing an adverse finding, and reinstating it."""

from collections.abc import Iterator
from typing import Literal, Self

from kyb.domain.actor import Actor
from kyb.domain.customer.acts.hits import Undoing
from kyb.domain.customer.dismissal import Dismissal, Reinstatement, dismissal_of
from kyb.domain.customer.entry import Act, Move
from kyb.domain.customer.review import ProposedAct
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.run.policy import FourEyesAct


class Dismissed(Act, Dismissal):
    kind: Literal["dismissal"] = "dismissal"

    @property
    def proposed_as(self) -> ProposedAct:
        return "dismiss"

    @property
    def briefed_as(self) -> tuple[str, str | None]:
        return "dismiss", self.finding_id

    def sentence(self) -> str:
        return f"Dismissed {self.seen.title}{self.as_proposed}."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if standing := dismissal_of(self.seen, customer.dismissals):
            raise Conflict(f"{standing.by_name or standing.by} dismissed this on {standing.at.date()}.")
        return self

    def grounds(self, customer: Customer) -> Iterator[FourEyesAct]:
        yield "dismiss_finding"

    def apply(self, customer: Customer) -> None:
        customer.dismissals = (*customer.dismissals, Dismissal.model_validate(dict(self)))
        customer.proposals = tuple(each for each in customer.proposals if each.finding_id != self.finding_id)
        customer.reconsider(self.ending)


class Reinstated(Undoing, Reinstatement):
    kind: Literal["reinstatement"] = "reinstatement"

    def sentence(self) -> str:
        return f"Reinstated {self.seen.title}."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if dismissal_of(self.seen, customer.dismissals) is None:
            raise Conflict(f"No dismissal stands for finding {self.finding_id} of run {self.run_id}.")
        return self

    def apply(self, customer: Customer) -> Move | None:
        customer.dismissals = tuple(each for each in customer.dismissals if not each.covers(self.seen))
        return self.reopen(customer)
