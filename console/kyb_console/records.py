"""Exports a customer's records."""

from flask import Blueprint, request
from werkzeug import Response

from kyb.api.client import EXPORT_SUFFIXES, path
from kyb.domain.customer.export import CustomerDownload
from kyb_console.acting import from_page
from kyb_console.desk import current_desk
from kyb_console.downloads import download

routes = Blueprint("records", __name__, url_prefix="/customers/<customer_id>")


@routes.post("/exports")
def export(customer_id: str) -> Response:
    def make() -> Response:
        address = path("customers", customer_id, "exports")
        reply = current_desk().client.post(address, format=request.form["format"])
        made = CustomerDownload.model_validate(reply)
        return download(made.url, made.customer_id + EXPORT_SUFFIXES[made.format])

    return from_page(make)
