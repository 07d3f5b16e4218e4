"""Ending and reopening the relationship, its rating, its reference, and a legal hold on its records."""

from typing import Literal, Self

from kyb.domain.actor import Actor
from kyb.domain.customer.entry import Act, Move
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.run.monitoring_policy import RatingLevel
from kyb.domain.run.rating import is_above
from kyb.domain.run.reasons import Code


class Closed(Act):
    """Monitoring stops and retention starts. What was left undecided comes back if the customer does."""

    kind: Literal["closure"] = "closure"
    reason: str

    def sentence(self) -> str:
        return "Ended the relationship."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        # A late run or document may open a case, which has no other way to end.
        if customer.closed_at and customer.open_case is None:
            raise Conflict(f"This customer was closed on {customer.closed_at.date()}.")
        customer.refuse_if_restricted("closed")
        if customer.is_escalated:
            actor.require("approver")
        return self

    def apply(self, customer: Customer) -> Move:
        customer.closed_at = customer.closed_at or self.at
        return Move("closed")


class Reopened(Act):
    kind: Literal["reopening"] = "reopening"
    reason: str

    starts_run = "request"

    def sentence(self) -> str:
        return "Reopened the relationship."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if customer.closed_at is None:
            raise Conflict("This customer is not closed.")
        return self

    def apply(self, customer: Customer) -> None:
        customer.reopen(self.ending)


class LegalHold(Act):
    kind: Literal["hold"] = "hold"
    reason: str
    released: bool = False

    def sentence(self) -> str:
        return f"{'Released the' if self.released else 'Placed a'} legal hold."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if self.released:
            # It opens the way to erasure.
            actor.require("approver")
            if not customer.on_hold:
                raise Conflict("This customer is under no hold.")
        return self

    def apply(self, customer: Customer) -> None:
        customer.on_hold = not self.released
        customer.legal_hold = None if self.released else self.ending


class Rated(Act):
    kind: Literal["rating"] = "rating"
    level: RatingLevel
    reason: str

    def sentence(self) -> str:
        return f"Set the rating to {self.level}."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if is_above(customer.rating.level, self.level):
            customer.refuse_if_restricted("rated lower")
            # A lower rating means less diligence.
            actor.require("approver")
        return self

    def apply(self, customer: Customer) -> None:
        if self.is_unseconded and customer.rating.level == "high" and self.level != "high":
            customer.keep_acceptance_for_two()
        chosen = {"level": self.level, "set_by": self.by_name or self.by, "reason": self.reason}
        customer.rating = customer.rating.model_copy(update=chosen)


class ReferenceMoved(Act):
    """It goes on the timeline of the customer that gives the reference up, and then on the other's."""

    kind: Literal["reference_moved"] = "reference_moved"
    reference: str
    from_customer_id: str
    to_customer_id: str
    reason: str
    is_taken: bool = False
    """This is the entry of the customer that takes it."""

    @property
    def has_sequel(self) -> bool:
        return not self.is_taken

    def sentence(self) -> str:
        where = (
            f"here from customer {self.from_customer_id}"
            if self.is_taken
            else f"to customer {self.to_customer_id}"
        )
        return f"Moved the reference {self.reference} {where}."

    def vet(self, customer: Customer, actor: Actor) -> Self:
        if customer.reference != self.reference:
            raise Conflict("This customer no longer has that reference.")
        customer.refuse_if_restricted("parted from its reference")
        return self

    def apply(self, customer: Customer) -> None:
        if not self.is_taken:
            customer.reference = None
            return
        customer.reference = self.reference
        for concern in customer.unresolved:
            if concern.code == Code.reference_reused and concern.about == self.from_customer_id:
                concern.meet("cleared", self.ending)
