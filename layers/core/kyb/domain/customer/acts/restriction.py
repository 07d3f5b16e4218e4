"""Confirming a true match, which restricts the customer, and lifting that. Nothing else ends it."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self

from kyb.domain.actor import Actor
from kyb.domain.customer.entry import Act, Entry, Move
from kyb.domain.customer.review import ProposedAct, SecondPerson
from kyb.domain.customer.state import Customer
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.errors import Conflict
from kyb.domain.run.policy import FourEyesAct


class Confirmed(Act, TrueMatch):
    kind: Literal["true_match"] = "true_match"

    @property
    def has_sequel(self) -> bool:
        return True

    @property
    def briefed_as(self) -> tuple[str, str | None]:
        return "confirm", self.hit_id

    def sentence(self) -> str:
        return f"Confirmed hit {self.hit_id} as a true match."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if standing := customer.true_match_of(self.hit_id):
            raise Conflict(f"{standing.by_name or standing.by} confirmed this hit on {standing.at.date()}.")
        if customer.closed_at:
            raise Conflict("The relationship has ended. Check the company again, and confirm the hit there.")
        return self

    def apply(self, customer: Customer) -> Move:
        return _restrict(customer, [TrueMatch.model_validate(dict(self))], self)


class Restricted(Entry):
    """The same company was found to be a true match under another reference."""

    kind: Literal["restriction"] = "restriction"
    true_matches: tuple[TrueMatch, ...]

    def sentence(self) -> str:
        return f"Restricted, since the same company is a true match as {self.true_matches[0].customer_id}."

    def apply(self, customer: Customer) -> Move:
        return _restrict(customer, self.true_matches, self)


class Lifted(Act, SecondPerson):
    """All that the restriction had put aside comes before a person again."""

    kind: Literal["restriction_lifted"] = "restriction_lifted"
    reason: str
    lifted_on: str | None = None
    """The company's other customer, if it was done there."""

    @property
    def has_sequel(self) -> bool:
        return self.lifted_on is None

    @property
    def proposed_as(self) -> ProposedAct:
        return "lift"

    def sentence(self) -> str:
        where = f" on customer {self.lifted_on}" if self.lifted_on else ""
        return f"Lifted the restriction{where}{self.as_proposed}."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if not customer.true_matches:
            raise Conflict("This customer is not restricted.")
        return self

    def grounds(self, customer: Customer) -> Iterator[FourEyesAct]:
        yield "lift_restriction"

    def apply(self, customer: Customer) -> Move:
        customer.true_matches, customer.proposals = (), ()
        customer.needs_two.pop("lift", None)
        customer.meet("lifted", self.ending)
        customer.reconsider(self.ending)
        if customer.rejection:
            return Move("rejected")
        customer.status = "applicant"
        return Move("raised")


def _restrict(customer: Customer, matches: Iterable[TrueMatch], entry: Entry) -> Move:
    """The case stays open only for what else is in it."""
    customer.restrict(matches)
    customer.proposals = ()
    customer.reconsider(entry.ending)
    if customer.rejection and customer.open_case is None:
        return Move("rejected")
    return Move("raised" if customer.unresolved else "lapsed")
