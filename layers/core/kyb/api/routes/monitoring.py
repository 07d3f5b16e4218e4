"""Monitoring: its passes over the book, and the cases that it holds."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query
from pydantic import ConfigDict

from kyb.api.paging import PageQuery
from kyb.api.routing import Area, Caller, Id
from kyb.domain.book.passes import Monitoring, Pass, PassRun
from kyb.domain.customer.review import Justification
from kyb.domain.errors import BadInput
from kyb.domain.value import Value
from kyb.monitoring.records import runs_of, standing, stored_pass
from kyb.monitoring.start import start_pass
from kyb.storage import passes

routes = Area()


class NewPass(Value):
    model_config = ConfigDict(extra="forbid")

    recheck: bool = False
    """Reads every customer's registers now, past the cache."""


class NewRelease(Value):
    model_config = ConfigDict(extra="forbid")

    reason: Justification
    dismiss: bool = False
    """Drops what the rechecks found, and has those customers read again."""


class PassesPage(Value):
    passes: tuple[Pass, ...]
    next_cursor: str | None


class PassRunsPage(Value):
    runs: tuple[PassRun, ...]
    next_cursor: str | None


@routes.get("/v1/monitoring")
def get_monitoring() -> Monitoring:
    """When the book was last screened, the overdue reviews and the held cases."""
    return standing()


@routes.post("/v1/monitoring/passes", status_code=202)
def start_monitoring_pass(actor: Caller, sent: NewPass) -> Pass:
    """Does now what the daily schedule does."""
    return stored_pass(start_pass(actor, "recheck" if sent.recheck else "daily"))


@routes.post("/v1/monitoring/releases", status_code=202)
def release_held_cases(actor: Caller, sent: NewRelease) -> Pass:
    """Starts a pass that opens every held case, or dismisses them."""
    return stored_pass(start_pass(actor, "release", reason=sent.reason, dismiss=sent.dismiss))


@routes.get("/v1/monitoring/passes")
def list_passes(query: Annotated[PageQuery, Query()]) -> PassesPage:
    """The passes that screened the whole book, newest first."""
    found, cursor = query.page(passes.logged(_place(query, passes.LOGGED.sort_key(())), query.limit + 1))
    return PassesPage(passes=found, next_cursor=cursor)


@routes.get("/v1/monitoring/passes/<id>")
def get_pass(id: Id) -> Pass:
    """A pass, as far as it has come."""
    return stored_pass(id)


@routes.get("/v1/monitoring/passes/<id>/runs")
def list_runs_of_pass(id: Id, query: Annotated[PageQuery, Query()]) -> PassRunsPage:
    """Its runs that have ended. A run whose case was opened afterwards comes again, with the case."""
    runs, cursor = query.page(runs_of(stored_pass(id).pass_id, _place(query, passes.PASS_RUN.sort_key(()))))
    return PassRunsPage(runs=runs, next_cursor=cursor)


def _place(query: PageQuery, prefix: str) -> str | None:
    if query.cursor and not query.after.startswith(prefix):
        raise BadInput("cursor: it belongs to another list.")
    return query.after or None
