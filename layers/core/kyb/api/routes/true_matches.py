"""True matches, and the clearances that are on offer for a run's hits."""

from kyb.api.routing import Area, Caller, Id
from kyb.customers import show
from kyb.customers.find import stored_customer
from kyb.customers.offers import offered_clearances
from kyb.customers.restrict import confirm_matches, lift
from kyb.domain.customer.record import CustomerRecord, OfferedClearance
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.sent import NewClearance, NewClearances

routes = Area()


@routes.post("/v1/runs/<id>/true-matches", status_code=201)
def add_true_match(actor: Caller, id: Id, sent: NewClearance) -> CustomerRecord:
    """Records that a hit is the listed party. The customer is restricted, rated high, and still watched."""
    one = NewClearances.model_construct(
        hit_ids=(sent.hit_id,), reason=sent.reason, last_entry=sent.last_entry
    )
    return show.after_act(confirm_matches(actor, id, one))


@routes.post("/v1/runs/<id>/true-matches/batch", status_code=201)
def add_true_matches(actor: Caller, id: Id, sent: NewClearances) -> CustomerRecord:
    """The same for several hits, such as one party's on several lists."""
    return show.after_act(confirm_matches(actor, id, sent))


@routes.post("/v1/customers/<id>/lifting")
def lift_restriction(actor: Caller, id: Id, sent: Reasoned) -> CustomerRecord:
    """Ends the restriction, under all the company's references. With sign-in it takes two people."""
    return show.after_act(lift(actor, stored_customer(id), sent))


@routes.get("/v1/runs/<id>/offered-clearances")
def list_offered_clearances(id: Id) -> list[OfferedClearance]:
    """For each open hit, the clearance that the same party was given at another customer. None is applied."""
    return offered_clearances(id)
