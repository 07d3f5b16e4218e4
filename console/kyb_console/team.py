"""Working as a team: who has a case, notes, and the second person's answer to a proposal."""

from flask import Blueprint, request
from werkzeug import Response

from kyb.api.client import path
from kyb.domain.errors import BadInput
from kyb_console.customers import act_on_customer, send
from kyb_console.desk import current_desk
from kyb_console.forms import last_entry, reason

routes = Blueprint("team", __name__, url_prefix="/customers/<customer_id>")


@routes.post("/assignment")
def assign(customer_id: str) -> Response:
    def give() -> object:
        assignee = "none" if "release" in request.form else request.form["assignee"].strip()
        if not assignee:
            raise BadInput("Say who should have the case.")
        address = path("cases", request.form["case_id"], "assignment")
        return current_desk().client.post(address, assignee=assignee, last_entry=last_entry())

    return act_on_customer(customer_id, give)


@routes.post("/notes")
def add_note(customer_id: str) -> Response:
    return act_on_customer(customer_id, lambda: send(customer_id, "notes", text=reason()))


@routes.post("/proposals/<int:number>/<any(confirmation, refusal):answer>")
def answer_proposal(customer_id: str, number: int, answer: str) -> Response:
    return act_on_customer(
        customer_id, lambda: send(customer_id, "proposals", str(number), answer, reason=reason())
    )
