"""Customers. In these routes `id` is a `customer_id` or a `reference`."""

from datetime import date
from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query
from pydantic import Field

from kyb.api.acting import act_on
from kyb.api.paging import PageQuery
from kyb.api.routing import Accepted, Area, Caller, Id, accepted
from kyb.api.schemas import RunsCursor
from kyb.customers import show
from kyb.customers.find import find_customers, stored_customer
from kyb.customers.forecast import forecasts
from kyb.customers.rebuild import Rebuilt, rebuild_page
from kyb.customers.relationship import check_again, move_reference
from kyb.domain.book.filters import CustomerFilter
from kyb.domain.customer.acts.relationship import Closed, LegalHold, Rated
from kyb.domain.customer.acts.team import Noted
from kyb.domain.customer.forecast import Forecasts
from kyb.domain.customer.record import CustomerRecord, TimelinePage
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.sent import NewLegalHold, NewNote, NewRating, NewReferenceMove, NewRun
from kyb.domain.customer.summary import CustomerSummary
from kyb.domain.value import Value
from kyb.storage import timeline

routes = Area()


class CustomersQuery(CustomerFilter, PageQuery):
    pass


class CustomersPage(Value):
    customers: tuple[CustomerSummary, ...]
    next_cursor: str | None


class CustomerQuery(Value):
    as_of: date | None = None
    links: bool = True
    """False leaves out the links, for which other customers must be read."""


class TimelineQuery(Value):
    cursor: str | None = Field(None, pattern=r"^[1-9][0-9]{0,8}$")


class NewRebuild(Value):
    cursor: RunsCursor | None = None


@routes.get("/v1/customers")
def list_customers(query: Annotated[CustomersQuery, Query()]) -> CustomersPage:
    """Customers, by name. With `person`, those in whose records that person appears."""
    customers, cursor = query.page(find_customers(query, query.after))
    return CustomersPage(customers=customers, next_cursor=cursor)


@routes.get("/v1/customers/<id>")
def get_customer(id: Id, query: Annotated[CustomerQuery, Query()]) -> CustomerRecord:
    """The customer with its cases and its newest entries: now, or as it was known at the end of `as_of`."""
    # Whoever opens a customer mends its place in the queue, if a writer died before doing so.
    customer = timeline.publish(stored_customer(id).customer_id)
    return show.as_of(customer, query.as_of, with_links=query.links)


@routes.get("/v1/customers/<id>/timeline")
def get_timeline(id: Id, query: Annotated[TimelineQuery, Query()]) -> TimelinePage:
    """The timeline, a page at a time from its end. A customer's `timeline_cursor` leads here."""
    customer = stored_customer(id)
    return show.timeline_page(customer, min(int(query.cursor or customer.last_entry), customer.last_entry))


@routes.get("/v1/customers/<id>/forecasts")
def get_forecasts(actor: Caller, id: Id) -> Forecasts:
    """A dry run: what each act would do if the caller did it now, or why it would be refused."""
    return forecasts(actor, stored_customer(id).customer_id)


@routes.post("/v1/customers/<id>/closure")
def close_customer(actor: Caller, id: Id, sent: Reasoned) -> CustomerRecord:
    """Ends the relationship: monitoring stops, and retention starts."""
    return act_on(actor, id, Closed, sent)


@routes.post("/v1/customers/<id>/hold")
def hold_customer(actor: Caller, id: Id, sent: NewLegalHold) -> CustomerRecord:
    """Places a legal hold, which stops erasure, or releases it."""
    return act_on(actor, id, LegalHold, sent, released=sent.release)


@routes.post("/v1/customers/<id>/rating")
def rate_customer(actor: Caller, id: Id, sent: NewRating) -> CustomerRecord:
    """Sets the risk rating. It stands until a run shows a new factor and a higher level."""
    return act_on(actor, id, Rated, sent)


@routes.post("/v1/customers/<id>/notes")
def note_on_customer(actor: Caller, id: Id, sent: NewNote) -> CustomerRecord:
    """Puts a note on the timeline."""
    return act_on(actor, id, Noted, sent)


@routes.post("/v1/customers/<id>/reference")
def move_customers_reference(actor: Caller, id: Id, sent: NewReferenceMove) -> CustomerRecord:
    """Moves this customer's reference to another that has none, and gives that one."""
    return show.after_act(move_reference(actor, stored_customer(id), sent))


@routes.post("/v1/customers/<id>/runs", status_code=202)
def add_run(actor: Caller, id: Id, sent: NewRun) -> Response[Accepted]:
    """Starts a run for this customer's company, with the people and trading names that it has."""
    return accepted(check_again(actor, stored_customer(id), sent))


@routes.post("/v1/rebuilds")
def rebuild_customers(actor: Caller, sent: NewRebuild) -> Rebuilt:
    """Writes a page of customers' rows again from their timelines. Repeat it with each `next_cursor`."""
    actor.require("approver")
    return rebuild_page(sent.cursor)
