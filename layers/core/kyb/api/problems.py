"""Errors as RFC 9457 problem details."""

from http import HTTPStatus

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError

from kyb.api.statuses import Problem, refusal_status
from kyb.domain.errors import KybError, Upgrading, describe_faults
from kyb.steps.telemetry import report_failure
from kyb.storage import aws


def invalid(error: RequestValidationError) -> Response[str]:
    faults = []
    for fault in error.errors():
        # Powertools starts each place with where the field travelled, and with a query's own name.
        where, *place = fault["loc"]
        faults.append(fault | {"loc": place[1:] if where == "query" else place})
    return problem(HTTPStatus.BAD_REQUEST, describe_faults(faults))


def failure(error: Exception) -> Response[str]:
    if status := refusal_status(error):
        return problem(status, str(error))
    if isinstance(error, Upgrading):
        return problem(HTTPStatus.SERVICE_UNAVAILABLE, str(error), **{"Retry-After": "60"})
    cause = report_failure(error)
    detail = str(error) if isinstance(error, KybError) else f"The call failed ({cause}); try it again."
    if isinstance(error, (*aws.ERRORS, aws.EventNotSent)):
        return problem(HTTPStatus.SERVICE_UNAVAILABLE, detail)
    return problem(HTTPStatus.INTERNAL_SERVER_ERROR, detail)


def problem(status: HTTPStatus, detail: str, **headers: str) -> Response[str]:
    body = Problem(title=status.phrase, status=status.value, detail=detail)
    return Response(status.value, "application/problem+json", body.model_dump_json(), headers)
