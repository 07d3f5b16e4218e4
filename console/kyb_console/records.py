"""Exports a customer's records, and erases them."""

from flask import Blueprint
from werkzeug import Response

from kyb_console.customers import act_on_customer, send
from kyb_console.forms import reason

routes = Blueprint("records", __name__, url_prefix="/customers/<customer_id>")


@routes.post("/erasure")
def erase(customer_id: str) -> Response:
    return act_on_customer(customer_id, lambda: send(customer_id, "erasure", reason=reason()))
