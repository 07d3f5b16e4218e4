"""A person sets a customer's risk rating."""

from kyb.customers.acts import record, signed
from kyb.domain.actor import Actor
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Rated
from kyb.domain.errors import Conflict
from kyb.domain.run.monitoring_policy import RatingLevel
from kyb.domain.run.rating import is_above


class NewRating(Reasoned):
    level: RatingLevel


def set_rating(actor: Actor, customer_id: str, sent: NewRating) -> Customer:
    """A lower rating means less diligence, so that takes an approver."""
    actor.require("analyst")
    rated = Rated(**signed(actor), level=sent.level, reason=sent.reason)

    def vet(customer: Customer) -> Rated:
        if customer.status == "erased":
            raise Conflict("This customer has been erased.")
        if is_above(customer.rating.level, sent.level):
            actor.require("approver")
        return rated

    return record(customer_id, rated, sent.last_entry, vet)[0]
