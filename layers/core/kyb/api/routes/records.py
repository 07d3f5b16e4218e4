"""A customer's records: their export, their retention and their erasure."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from kyb.api.paging import PageQuery
from kyb.api.routes.customers import CustomersPage
from kyb.api.routing import Area, Caller, Id
from kyb.customers import show
from kyb.customers.erase import erase
from kyb.customers.export import CUSTOMER_EXPORT, export_customer
from kyb.customers.find import stored_customer
from kyb.customers.retention import past_retention
from kyb.domain.book.filters import WorldFilter
from kyb.domain.customer.export import CustomerDownload, CustomerExport, NewCustomerExport
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import Reasoned
from kyb.storage.folder import Folder

routes = Area()


class RetentionQuery(WorldFilter, PageQuery):
    pass


@routes.post("/v1/customers/<id>/exports", status_code=201)
def add_customer_export(actor: Caller, id: Id, sent: NewCustomerExport) -> CustomerDownload:
    """Makes the customer's dossier or audit bundle, and records its digest."""
    return export_customer(actor, stored_customer(id), sent.format, sent.sample)


@routes.get("/v1/customers/<id>/exports")
def list_customer_exports(id: Id) -> list[CustomerExport]:
    """Who exported the whole customer and when, with each file's digest. Oldest first."""
    return Folder(stored_customer(id).customer_id).all(CUSTOMER_EXPORT)


@routes.get("/v1/retention")
def list_past_retention(query: Annotated[RetentionQuery, Query()]) -> CustomersPage:
    """The customers whose retention has ended and that are not erased yet, by name."""
    customers, cursor = query.page(past_retention(query.worlds, query.after))
    return CustomersPage(customers=customers, next_cursor=cursor)


@routes.post("/v1/customers/<id>/erasure")
def erase_customer(actor: Caller, id: Id, sent: Reasoned) -> CustomerRecord:
    """Erases all its records and leaves a tombstone, or answers 409 with the ground and the date."""
    return show.after_act(erase(actor, stored_customer(id), sent))
