"""The list of customers, a customer's page, and the acts on the relationship."""

from datetime import date
from http import HTTPStatus
from typing import get_args

from flask import Blueprint, request
from werkzeug import Response

from kyb.api.client import path
from kyb.domain.customer.summary import CustomerStatus, CustomerSummary
from kyb.domain.errors import BadInput
from kyb.dossier.standing import Standing
from kyb_console.acting import from_page
from kyb_console.cases import forecasts_for, work_on
from kyb_console.desk import current_desk
from kyb_console.documents import shown_documents
from kyb_console.forms import DAY_FAULT, in_plain_words, last_entry, reason
from kyb_console.listing import asked_for, common_query, linker
from kyb_console.pages import page, status_of

routes = Blueprint("customers", __name__, url_prefix="/customers")


@routes.get("")
def customers() -> Response:
    names = ("status", "person", "rating", "country", "review_from", "review_to")
    asked = asked_for(names)
    filters = {name: asked[name] or None for name in (*names, "cursor")}
    shown = {"asked": asked, "link": linker("/customers", asked), "statuses": get_args(CustomerStatus)}
    try:
        found = current_desk().client.get(path("customers"), **common_query(asked), **filters)
    except BadInput as error:
        return page("customers.html", status_of(error), customers=[], error=in_plain_words(error), **shown)
    rows = [CustomerSummary.model_validate(row) for row in found["customers"]]
    return page("customers.html", customers=rows, next_cursor=found["next_cursor"], **shown)


@routes.get("/<reference:customer_id>")
def customer_page(customer_id: str, status: HTTPStatus = HTTPStatus.OK, error: str | None = None) -> Response:
    client, as_of = current_desk().client, None
    try:
        as_of = _day_asked_for()
        customer = client.customer(customer_id, as_of, whole=False)
    except BadInput as refusal:
        # Where it was the day that was at fault, the customer can still be shown.
        customer, as_of = client.customer(customer_id, whole=False), None
        status, error = status_of(refusal), in_plain_words(refusal)
    work: dict[str, object] = {}
    if as_of is None and customer.status != "erased":
        # What is left open after a rejection, or while monitoring holds the case, is worked on here.
        is_worked_here = customer.open_case is None and bool(customer.run_ids or customer.timeline_cursor)
        work = work_on(customer) if is_worked_here else {"forecasts": forecasts_for(customer)}
    return page(
        "customer_page.html",
        status,
        customer=customer,
        standing=Standing(customer),
        documents=shown_documents(customer, is_current=as_of is None),
        as_of=as_of,
        address=None if as_of else f"/customers/{customer.customer_id}",
        error=error,
        **work,
    )


@routes.get("/<reference:customer_id>/timeline")
def earlier_entries(customer_id: str) -> Response:
    client = current_desk().client
    customer = client.customer(customer_id, whole=False)
    earlier = client.timeline(customer.customer_id, request.args.get("cursor"))
    customer.reach_back(earlier)
    return page("timeline.html", customer=customer, earlier=earlier)


@routes.post("/<customer_id>/runs")
def check_again(customer_id: str) -> Response:
    def start() -> object:
        return current_desk().client.post(
            path("customers", customer_id, "runs"),
            fresh="fresh" in request.form,
            idempotency_key=request.form["form_key"],
            reason=reason() if "reason" in request.form else None,
        )

    return from_page(start)


@routes.post("/<customer_id>/reference")
def take_reference(customer_id: str) -> Response:
    """The act is on the customer that has the reference, whose last entry this page does not know."""
    address = path("customers", request.form["holder_id"], "reference")
    return from_page(lambda: current_desk().client.post(address, to=customer_id, reason=reason()))


def send(customer_id: str, /, *route: str, **body: object) -> object:
    """Posts an act to the customer's route in the API, with the last entry that its author saw."""
    return current_desk().client.post(path("customers", customer_id, *route), last_entry=last_entry(), **body)


def _day_asked_for() -> date | None:
    typed = request.args.get("as_of", "").strip()
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        raise BadInput(DAY_FAULT) from None
