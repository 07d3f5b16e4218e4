"""A case's page: what is left to do, with the evidence and the act that settles each thing."""

from http import HTTPStatus

from flask import Blueprint, request
from werkzeug import Response

from kyb.api.client import path
from kyb.domain.customer.forecast import Forecasts
from kyb.domain.customer.record import CustomerRecord, OfferedClearance
from kyb.domain.customer.summary import Case
from kyb.dossier.case import open_rows, runs_with_evidence
from kyb.dossier.standing import Standing
from kyb_console.desk import current_desk
from kyb_console.documents import shown_documents
from kyb_console.pages import page

routes = Blueprint("cases", __name__)

MAX_RUNS_READ = 5
"""The evidence of any further run is a link away."""


@routes.get("/cases/<case_id>")
def case_page(case_id: str, status: HTTPStatus = HTTPStatus.OK, error: str | None = None) -> Response:
    client = current_desk().client
    case = Case.model_validate(client.get(path("cases", case_id)))
    customer = client.customer(case.customer_id, whole=False)
    # It may have moved on between the two calls.
    case = next((known for known in customer.cases if known.case_id == case_id), case)
    is_open = case.case_id == customer.open_case_id
    work = work_on(customer) if is_open else {}
    return page(
        "case.html",
        status,
        case=case,
        is_open=is_open,
        customer=customer,
        standing=Standing(customer),
        documents=shown_documents(customer) if is_open else [],
        address=f"/cases/{case.case_id}",
        error=error,
        **work,
    )


def work_on(customer: CustomerRecord) -> dict[str, object]:
    """What the sections under `templates/case/` need."""
    latest = str(customer.latest_run_id)
    run_ids = dict.fromkeys((latest, *runs_with_evidence(customer)[:MAX_RUNS_READ]))
    results = {run_id: current_desk().client.result(run_id) for run_id in run_ids}
    rows = open_rows(customer, results)
    return {
        "rows": rows,
        "offers": {
            run_id: _offers(run_id) for run_id in {row.run_id for row in rows if row.hits and row.result}
        },
        "result": results[latest],
        "forecasts": forecasts_for(customer),
        "brief": current_desk().client.brief(customer.customer_id),
        "asked": current_desk().client.investigations(customer.customer_id),
        # Which suggestion fills in its form.
        "draft": request.args.get("draft"),
    }


def _offers(run_id: str) -> list[OfferedClearance]:
    offered = current_desk().client.get(path("runs", run_id, "offered-clearances"))
    return list(map(OfferedClearance.model_validate, offered))


def forecasts_for(customer: CustomerRecord) -> Forecasts:
    desk = current_desk()
    if not desk.may("analyst"):
        return Forecasts(last_entry=customer.last_entry, run_id=None, acts={})
    return Forecasts.model_validate(desk.client.get(path("customers", customer.customer_id, "forecasts")))
