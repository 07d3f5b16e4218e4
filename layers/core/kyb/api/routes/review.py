"""What analysts do with a finished run. Each act is appended beside the result, which never changes."""

from aws_lambda_powertools.event_handler import Response

from kyb.api.routing import Accepted, Area, Caller, Id, accepted
from kyb.api.schemas import Download
from kyb.customers.choose import choose
from kyb.customers.clear import clear, clear_all, withdraw
from kyb.customers.decide import decide
from kyb.customers.export import export_run
from kyb.customers.runs import stored_run
from kyb.domain.customer.record import Review
from kyb.domain.customer.review import Clearance, Decision, Withdrawal
from kyb.domain.customer.sent import Choice, NewClearance, NewClearances, NewDecision, NewExport
from kyb.domain.value import Value
from kyb.storage.review import stored_review

routes = Area()


class Clearances(Value):
    clearances: tuple[Clearance, ...]


@routes.get("/v1/runs/<id>/review")
def get_review(id: Id) -> Review:
    """The result's hash, and the decisions, clearances and exports that stand beside it."""
    return stored_review(stored_run(id).run_id)


@routes.post("/v1/runs/<id>/choice", status_code=202)
def choose_candidate(actor: Caller, id: Id, sent: Choice) -> Response[Accepted]:
    """Starts the successor of a `needs_input` run. Another candidate, with a reason, corrects the choice."""
    return accepted(choose(actor, id, sent))


@routes.post("/v1/runs/<id>/decisions", status_code=201)
def add_decision(actor: Caller, id: Id, sent: NewDecision) -> Decision:
    """Records a decision. An approval that can accept nothing is refused with 409."""
    return decide(actor, id, sent)


@routes.post("/v1/runs/<id>/clearances", status_code=201)
def add_clearance(actor: Caller, id: Id, sent: NewClearance) -> Clearance:
    """Clears a false hit for this customer, party and entry, in later runs, until the entry changes."""
    return clear(actor, id, sent)


@routes.post("/v1/runs/<id>/clearances/batch", status_code=201)
def add_clearances(actor: Caller, id: Id, sent: NewClearances) -> Clearances:
    """Clears several hits with one reason. If one would be refused, none is cleared."""
    return Clearances(clearances=tuple(clear_all(actor, id, sent)))


@routes.post("/v1/runs/<id>/withdrawals", status_code=201)
def add_withdrawal(actor: Caller, id: Id, sent: NewClearance) -> Withdrawal:
    """Takes a clearance back. The hit is open again at once, in a case."""
    return withdraw(actor, id, sent)


@routes.post("/v1/runs/<id>/exports", status_code=201)
def add_export(actor: Caller, id: Id, sent: NewExport) -> Download:
    """Makes a dossier, a BODS 0.4 file or an audit bundle, and records its digest beside the run."""
    export, url = export_run(actor, id, sent.format)
    return Download(**dict(export), url=url)
