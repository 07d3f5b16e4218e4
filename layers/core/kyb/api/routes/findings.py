"""What analysts do with a run's adverse findings."""

from kyb.api.routing import Area, Caller, Id
from kyb.customers.dismiss import dismiss, reinstate
from kyb.domain.customer.dismissal import Dismissal, NewDismissal, Reinstatement

routes = Area()


@routes.post("/v1/runs/<id>/dismissals", status_code=201)
def add_dismissal(actor: Caller, id: Id, sent: NewDismissal) -> Dismissal:
    """Dismisses a finding for this customer, in later runs, until there is something new in it."""
    return dismiss(actor, id, sent)


@routes.post("/v1/runs/<id>/reinstatements", status_code=201)
def add_reinstatement(actor: Caller, id: Id, sent: NewDismissal) -> Reinstatement:
    """Takes a dismissal back. The finding is open again at once, in a case."""
    return reinstate(actor, id, sent)
