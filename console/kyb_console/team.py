"""Gives a case only to somebody who can work on it. Only the console knows who signs in."""

from flask import Blueprint
from werkzeug import Response

from kyb.api.client import path
from kyb.domain.errors import BadInput
from kyb.storage import sessions
from kyb_console.acting import from_page
from kyb_console.desk import current_desk
from kyb_console.forms import last_entry, typed

routes = Blueprint("team", __name__)


@routes.post("/cases/<case_id>/assignment")
def assign(case_id: str) -> Response:
    def give() -> object:
        desk, assignee = current_desk(), typed("assignee")
        if assignee is None:
            raise BadInput("Say who should have the case.")
        if desk.sign_in and assignee not in ("me", "none"):
            _require_colleague(assignee)
        return desk.client.post(
            path("cases", case_id, "assignment"), assignee=assignee, last_entry=last_entry()
        )

    return from_page(give)


def _require_colleague(name: str) -> None:
    works_cases = sessions.works_cases(name)
    if works_cases is None:
        raise BadInput(
            f"Nobody has signed in as {name} in the last {sessions.COLLEAGUE_DAYS} days. "
            "Check the spelling, or ask them to sign in first."
        )
    if not works_cases:
        raise BadInput(f"The account {name} is a viewer's, and could do nothing with the case.")
