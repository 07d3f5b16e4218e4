"""Every route of the API."""

from kyb.api import exports, review, runs, sources
from kyb.api.routing import Route
from kyb.api.schemas import Accepted, CallsPage, CallsQuery, Download, RunsPage, RunsQuery
from kyb.domain.request import Request
from kyb.domain.review import Choice, Clearance, Decision, NewClearance, NewDecision, NewExport, Review
from kyb.domain.run import Result
from kyb.domain.sources import SourceState

_KEY_HEADER = {"Idempotency-Key": "The same as the request's `idempotency_key`."}

ROUTES = (
    Route("POST", "/v1/runs", runs.create_run, Accepted, 202, body=Request, headers=_KEY_HEADER),
    Route("GET", "/v1/runs", runs.list_runs, RunsPage, query=RunsQuery),
    Route("GET", "/v1/runs/{id}", runs.get_run, Result),
    Route("GET", "/v1/runs/{id}/calls", runs.list_calls, CallsPage, query=CallsQuery),
    Route("GET", "/v1/runs/{id}/review", review.get_review, Review),
    Route("POST", "/v1/runs/{id}/choice", review.choose_candidate, Accepted, 202, body=Choice),
    Route("POST", "/v1/runs/{id}/decisions", review.add_decision, Decision, 201, body=NewDecision),
    Route("POST", "/v1/runs/{id}/clearances", review.add_clearance, Clearance, 201, body=NewClearance),
    Route("POST", "/v1/runs/{id}/exports", exports.add_export, Download, 201, body=NewExport),
    Route("GET", "/v1/sources", sources.list_sources, list[SourceState]),
)
