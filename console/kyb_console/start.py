"""The form that starts a check, and the sources that a check would use."""

from itertools import zip_longest
from typing import Any, get_args

from flask import Blueprint, redirect, request
from werkzeug import Response

from kyb.domain.errors import KybError
from kyb.domain.request import Profile
from kyb.domain.value import digest
from kyb_console.desk import current_desk
from kyb_console.pages import page, status_of

routes = Blueprint("start", __name__)

_FIELDS = ("name", "country", "number", "reference", "lei", "vat", "iban", "address", "website", "profile")
_PARTY_FIELDS = ("name", "kind", "roles", "pct", "owns", "birth_date", "nationality", "number", "country")


@routes.route("/new", methods=["GET", "POST"])
def new_check() -> Response:
    desk, people = current_desk(), _people()
    shown = {"people": people, "profiles": get_args(Profile), "demo_names": desk.demo_names}
    if request.method != "POST":
        return page("start.html", **shown)
    sent: dict[str, Any] = {name: request.form.get(name) for name in _FIELDS} | {
        "trading_names": list(filter(str.strip, request.form.get("trading_names", "").splitlines())),
        "people": [_declared(party) for party in people],
        "fresh": "fresh" in request.form,
    }
    key = digest(request.form["form_key"], sent)
    try:
        return redirect(f"/runs/{desk.client.start(desk.marked(sent | {'idempotency_key': key}))}", 303)
    except KybError as error:
        return page("start.html", status_of(error), error=str(error), **shown)


@routes.get("/sources")
def sources() -> Response:
    return page("sources.html", sources=current_desk().client.sources())


def _people() -> list[dict[str, str]]:
    """The rows in which anything was typed."""
    columns = (request.form.getlist(f"party_{name}") for name in _PARTY_FIELDS)
    rows = (dict(zip(_PARTY_FIELDS, row, strict=True)) for row in zip_longest(*columns, fillvalue=""))
    return [row for row in rows if any(row[name].strip() for name in row.keys() - {"kind", "roles"})]


def _declared(party: dict[str, str]) -> dict[str, object]:
    return {**party, "roles": party["roles"].split(), "pct": party["pct"].strip(" %") or None}
