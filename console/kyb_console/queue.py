"""The queue of cases, in the order in which the API serves it, and approving the clear ones together."""

from functools import cache
from http import HTTPStatus
from typing import Any, get_args

from flask import Blueprint, request
from werkzeug import Response

from kyb.api.client import path
from kyb.domain.book.passes import Monitoring
from kyb.domain.customer.sent import Acceptance
from kyb.domain.customer.summary import Case, CustomerSummary
from kyb.domain.errors import BadInput
from kyb.domain.run.policy import Risk, load_policy
from kyb.domain.run.result import Cause
from kyb_console.desk import current_desk
from kyb_console.forms import attempt, in_plain_words, reason
from kyb_console.listing import ROWS_PER_PAGE, asked_for, common_query, linker, worlds_shown
from kyb_console.pages import page

routes = Blueprint("queue", __name__)

_FILTERS = ("risk", "reason", "cause", "country", "opened_from", "opened_to")
_VIEWS: dict[str, tuple[str, dict[str, object]]] = {
    "": ("All open", {}),
    "mine": ("Mine", {"assignee": "me"}),
    "unassigned": ("Unassigned", {"assignee": "none"}),
    "escalated": ("Escalated", {"state": "escalated"}),
    "waiting": ("With the customer", {"state": "waiting"}),
    "ready": ("Ready", {"ready": True, "has_proposal": False}),
    "to_accept": ("To accept", {"outcome": "clear", "state": "open", "has_proposal": False}),
    "closed": ("Closed", {"state": "closed"}),
}
_VIEW_LABELS = {view: label for view, (label, _) in _VIEWS.items()}
OTHER_MATCHES = 10


@routes.get("/")
def queue(status: HTTPStatus = HTTPStatus.OK, error: str | None = None, **shown: object) -> Response:
    asked = asked_for((*_FILTERS, "view"))
    if request.endpoint == "queue.approve":
        asked["view"] = "to_accept"
    filters = {name: asked[name] or None for name in (*_FILTERS, "cursor")}
    _, of_view = _VIEWS.get(asked["view"], _VIEWS[""])
    try:
        found = current_desk().client.get(path("cases"), **common_query(asked), **filters, **of_view)
    except BadInput as refusal:
        found = {"cases": [], "next_cursor": None}
        status, error = HTTPStatus.BAD_REQUEST, in_plain_words(refusal)
    cases = [Case.model_validate(row) for row in found["cases"]]
    link = linker("/", asked)
    return page(
        "queue.html",
        status,
        cases=cases,
        monitoring=Monitoring.model_validate(current_desk().client.get(path("monitoring"))),
        others=_other_matches(asked, cases) if asked["q"] and not error else [],
        next_cursor=found["next_cursor"],
        asked=asked,
        is_filtered=any(asked[name] for name in (*_FILTERS, "q")),
        views=_VIEW_LABELS,
        has_proposals=bool(_proposing(asked["demo"], limit=1)["customers"]),
        risks=reversed(get_args(Risk)),
        causes=get_args(Cause),
        reasons=_reason_codes(),
        link=link,
        address=link(cursor=asked["cursor"]),
        error=error,
        **shown,
    )


@routes.get("/proposals")
def proposals() -> Response:
    """They are not cases: whoever would overturn a rejection, or erase a customer, has no open one."""
    asked = asked_for(())
    found = _proposing(asked["demo"], limit=ROWS_PER_PAGE, cursor=asked["cursor"] or None)
    return page(
        "proposals.html",
        proposing=[CustomerSummary.model_validate(row) for row in found["customers"]],
        has_proposals=bool(found["customers"]),
        next_cursor=found["next_cursor"],
        asked=asked,
        views=_VIEW_LABELS,
        link=linker("/proposals", asked),
    )


@routes.post("/approvals")
def approve() -> Response:
    return attempt(_approve_selected, queue, "/")


@routes.post("/releases")
def release_held_cases() -> Response:
    def release() -> object:
        address = path("monitoring", "releases")
        return current_desk().client.post(address, reason=reason(), dismiss="dismiss" in request.form)

    return attempt(release, queue, "/")


@cache
def _reason_codes() -> list[str]:
    return sorted(code for code, rule in load_policy().reasons.items() if rule.outcome != "clear")


def _proposing(demo: str, **paging: object) -> Any:
    return current_desk().client.get(path("proposals"), demo=worlds_shown(demo), **paging)


def _other_matches(asked: dict[str, str], cases: list[Case]) -> list[CustomerSummary]:
    """Whoever searches for a company wants to find it, whether or not it has a case."""
    found = current_desk().client.get(path("customers"), **common_query(asked) | {"limit": OTHER_MATCHES})
    listed = {case.customer_id for case in cases}
    return [
        CustomerSummary.model_validate(row) for row in found["customers"] if row["customer_id"] not in listed
    ]


def _approve_selected() -> Response:
    selected, why = request.form.getlist("case"), reason()
    if not selected:
        raise BadInput("Select at least one customer.")
    shown = {case_id: request.form.get(f"last_entry {case_id}", type=int) for case_id in selected}
    seen = {case_id: number for case_id, number in shown.items() if number is not None}
    answer = current_desk().client.post(path("acceptances"), case_ids=selected, last_entries=seen, reason=why)
    return queue(acceptance=Acceptance.model_validate(answer))
