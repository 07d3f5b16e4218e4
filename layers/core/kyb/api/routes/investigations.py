"""The case analyst."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from kyb.api.routing import Area, Caller, Id
from kyb.customers.find import stored_customer
from kyb.customers.investigate import brief_of, investigate, investigations_of, stored_investigation
from kyb.domain.customer.investigation import Investigation, InvestigationPage, NewInvestigation

routes = Area()


@routes.get("/v1/customers/<id>/brief")
def get_brief(id: Id) -> Investigation:
    """The case as it stands, briefed by code, with what still holds of a model's brief. It asks no model."""
    return brief_of(stored_customer(id))


@routes.post("/v1/customers/<id>/investigations", status_code=202)
def add_investigation(actor: Caller, id: Id, sent: NewInvestigation) -> Investigation:
    """Asks a question, or for a brief. Read the investigation again until it is no longer `running`."""
    return investigate(actor, stored_customer(id), sent.question)


@routes.get("/v1/customers/<id>/investigations")
def list_investigations(
    id: Id, cursor: Annotated[str | None, Query(pattern=r"^[0-9A-Za-z-]{1,60}$")] = None
) -> InvestigationPage:
    """Newest first."""
    return investigations_of(stored_customer(id), cursor)


@routes.get("/v1/customers/<id>/investigations/<investigation_id>")
def get_investigation(id: Id, investigation_id: Id) -> Investigation:
    """As it was written, whatever has become of the case since."""
    return stored_investigation(stored_customer(id), investigation_id)
