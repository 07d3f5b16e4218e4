"""The sources and lists that a check would use, and how each has been answering."""

from collections.abc import Sequence
from http import HTTPStatus

from flask import Blueprint, request
from werkzeug import Response

from kyb.domain.sources import SourceState
from kyb_console.desk import current_desk
from kyb_console.forms import attempt
from kyb_console.pages import page

routes = Blueprint("sources", __name__, url_prefix="/sources")


@routes.get("")
def sources(status: HTTPStatus = HTTPStatus.OK, error: str | None = None) -> Response:
    return _page(current_desk().client.sources(), status, error)


@routes.post("/probes")
def probe() -> Response:
    client, source = current_desk().client, request.form.get("source")
    return attempt(lambda: _page(client.probe_sources(source)), sources, "/sources")


def _page(
    states: Sequence[SourceState], status: HTTPStatus = HTTPStatus.OK, error: str | None = None
) -> Response:
    failing_first = sorted(states, key=lambda state: (not state.failing, not state.on))
    return page("sources.html", status, sources=failing_first, address="/sources", error=error)
