"""Moving customers in from an earlier system."""

from kyb.api.routing import Area, Caller
from kyb.api.schemas import IncomingRequest
from kyb.customers.importing import import_customer
from kyb.domain.customer.imported import ImportReceipt, NewImport

routes = Area()


class SentImport(NewImport):
    request: IncomingRequest


@routes.post("/v1/imports")
def add_import(actor: Caller, sent: SentImport) -> ImportReceipt:
    """Records where one customer stood in an earlier system, and starts its run. It needs an approver."""
    return import_customer(actor, sent)
