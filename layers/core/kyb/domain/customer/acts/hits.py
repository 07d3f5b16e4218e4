"""Clearing a false hit, and taking that back."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from kyb.domain.actor import Actor
from kyb.domain.customer.entry import Act, Move
from kyb.domain.customer.review import Clearance, ProposedAct, Withdrawal
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.run.policy import FourEyesAct
from kyb.domain.run.reasons import Code


class Cleared(Act, Clearance):
    kind: Literal["clearance"] = "clearance"
    is_confirmed: bool = False
    """The party has the listed party's number."""

    @property
    def proposed_as(self) -> ProposedAct:
        return "clear"

    @property
    def briefed_as(self) -> tuple[str, str | None]:
        return "clear", self.hit_id

    def sentence(self) -> str:
        return f"Cleared hit {self.hit_id} as false{self.as_proposed}."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if customer.true_match_of(self.hit_id):
            raise Conflict("This hit is a true match. If that was wrong, lift the restriction first.")
        if standing := customer.clearance_of({self.basis}):
            raise Conflict(f"{standing.by_name or standing.by} cleared this hit on {standing.at.date()}.")
        return self

    def grounds(self, customer: Customer) -> Iterator[FourEyesAct]:
        # A run that enjoyed a clearance shows the hit as `cleared`, whatever it was.
        own = (it for it in customer.concerns.values() if any(hit.hit_id == self.hit_id for hit in it.hits))
        was_confirmed = any(it.code == Code.sanctions_confirmed for it in own)
        if self.is_confirmed or was_confirmed:
            yield "clear_confirmed_hit"
        yield "clear_hit"

    def apply(self, customer: Customer) -> None:
        others = (each for each in customer.clearances if each.basis != self.basis)
        customer.clearances = (*others, Clearance.model_validate(dict(self)))
        customer.proposals = tuple(each for each in customer.proposals if each.hit_id != self.hit_id)
        customer.reconsider(self.ending)


class Undoing(Act):
    """What a clearance or a dismissal had settled is in a case again at once, under every reference."""

    @property
    def has_sequel(self) -> bool:
        return True

    def reopen(self, customer: Customer) -> Move | None:
        customer.proposals = ()
        reopened = customer.reconsider(self.ending)
        return Move("raised", reopened[0].run_id, reopened[0].cause) if reopened else None


class Withdrawn(Undoing, Withdrawal):
    kind: Literal["withdrawal"] = "withdrawal"
    bases: SkipJsonSchema[tuple[str, ...]] = Field((), exclude=True)
    """All that a clearance of this hit can have."""

    def sentence(self) -> str:
        return f"Withdrew the clearance of hit {self.hit_id}."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        standing = customer.clearance_of(self.bases)
        if standing is None:
            raise Conflict(f"No clearance stands for hit {self.hit_id} as run {self.run_id} shows it.")
        return self.model_copy(update={"basis": standing.basis})

    def apply(self, customer: Customer) -> Move | None:
        customer.clearances = tuple(each for each in customer.clearances if each.basis != self.basis)
        return self.reopen(customer)
