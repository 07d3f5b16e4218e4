"""What a file of routes is written with."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import unquote

from aws_lambda_powertools.event_handler import Depends, Request, Response
from aws_lambda_powertools.event_handler.router import APIGatewayHttpRouter
from pydantic import AfterValidator

from kyb.domain.actor import Actor
from kyb.domain.value import Value


class Area(APIGatewayHttpRouter):
    """A router that can list its routes."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.answers: dict[tuple[str, str], Callable[..., object]] = {}
        """By method and path, written as OpenAPI writes it."""

    def route(self, rule: str, method: Any, *options: Any, **named: Any) -> Callable[[Any], Any]:
        register = super().route(rule, method, *options, **named)

        def decorate(answer: Any) -> Any:
            self.answers[method, rule.replace("<", "{").replace(">", "}")] = answer
            return register(answer)

        return decorate


def caller(request: Request) -> Actor:
    """API Gateway writes `authorizer`, and no HTTP caller can. The console writes it for who signed in."""
    authorizer = request.resolved_event["requestContext"].get("authorizer", {})
    if person := authorizer.get("lambda"):
        return Actor.model_validate({"signed_in": True, **person})
    return Actor.trusted(authorizer.get("iam", {}).get("userArn", "unauthenticated"))


Caller = Annotated[Actor, Depends(caller)]
Id = Annotated[str, AfterValidator(lambda part: unquote(part))]
"""A part of the path."""


class Accepted(Value):
    run_id: str


def accepted(run_id: str) -> Response[Accepted]:
    headers = {"Location": f"/v1/runs/{run_id}"}
    return Response(HTTPStatus.ACCEPTED.value, "application/json", Accepted(run_id=run_id), headers)
