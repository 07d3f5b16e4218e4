"""The list of customers, a customer's page, and the acts on the relationship."""

from collections.abc import Callable
from datetime import date
from functools import partial
from http import HTTPStatus
from typing import get_args
from urllib.parse import quote

from flask import Blueprint, request
from werkzeug import Response

from kyb.api.client import path
from kyb.domain.customer.state import CustomerStatus, CustomerSummary
from kyb.domain.errors import BadInput
from kyb.dossier.standing import Standing
from kyb_console.desk import current_desk
from kyb_console.documents import shown_documents
from kyb_console.forms import DAY_FAULT, attempt, go_to, in_plain_words, last_entry, reason
from kyb_console.listing import asked_for, common_query, linker
from kyb_console.pages import page, status_of
from kyb_console.runs import act_on_run

routes = Blueprint("customers", __name__, url_prefix="/customers")


@routes.get("")
def customers() -> Response:
    asked = asked_for(("status", "person"))
    filters = {name: asked[name] or None for name in ("status", "person", "cursor")}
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
        customer = client.customer(customer_id, as_of)
    except BadInput as refusal:
        # Where it was the day that was at fault, the customer can still be shown.
        customer, as_of = client.customer(customer_id), None
        status, error = status_of(refusal), in_plain_words(refusal)
    return page(
        "customer_page.html",
        status,
        customer=customer,
        standing=Standing(customer),
        documents=shown_documents(customer, is_current=as_of is None),
        as_of=as_of,
        address=None if as_of else f"/customers/{customer.customer_id}",
        error=error,
    )


@routes.post("/<customer_id>/runs")
def check_again(customer_id: str) -> Response:
    def start() -> Response:
        desk = current_desk()
        started = desk.client.post(
            path("customers", customer_id, "runs"),
            fresh="fresh" in request.form,
            idempotency_key=request.form["form_key"],
            reason=reason() if "reason" in request.form else None,
        )
        return go_to(f"/runs/{started['run_id']}")

    return act_on_customer(customer_id, start)


@routes.post("/<customer_id>/closure")
def close(customer_id: str) -> Response:
    return act_on_customer(customer_id, lambda: send(customer_id, "closure", reason=reason()))


@routes.post("/<customer_id>/hold")
def hold(customer_id: str) -> Response:
    release = "release" in request.form
    return act_on_customer(customer_id, lambda: send(customer_id, "hold", reason=reason(), release=release))


@routes.post("/<customer_id>/rating")
def rate(customer_id: str) -> Response:
    level = request.form["level"]
    return act_on_customer(customer_id, lambda: send(customer_id, "rating", reason=reason(), level=level))


@routes.post("/<customer_id>/reference")
def move_reference(customer_id: str) -> Response:
    holder_id = request.form["holder_id"]
    moved = {"to": customer_id, "reason": request.form.get("reason")}
    address = path("customers", holder_id, "reference")
    return act_on_customer(customer_id, lambda: current_desk().client.post(address, **moved))


@routes.post("/<customer_id>/withdrawals")
def withdraw(customer_id: str) -> Response:
    client, run_id, hit_id = current_desk().client, request.form["run_id"], request.form["hit_id"]
    return act_on_customer(customer_id, lambda: client.withdraw(run_id, hit_id, reason(), last_entry()))


def act_on_customer(customer_id: str, act: Callable[[], object]) -> Response:
    """Answers with the page that held the form, which may be a run's."""
    if run_id := request.form.get("from_run"):
        return act_on_run(run_id, act)
    return attempt(act, partial(customer_page, customer_id), f"/customers/{quote(customer_id)}")


def send(customer_id: str, /, *route: str, **body: object) -> object:
    """Posts an act to the customer's route in the API, with the last entry that its author saw."""
    return current_desk().client.post(path("customers", customer_id, *route), last_entry=last_entry(), **body)


def _day_asked_for() -> date | None:
    typed = request.args.get("as_of", "").strip()
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        raise BadInput(DAY_FAULT) from None
