"""How a route is declared. The dispatcher and the OpenAPI file are both built from these declarations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from kyb.domain.errors import BadInput, TooLarge, describe
from kyb.domain.request import MAX_REQUEST_BYTES

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Call:
    run_id: str
    """Blank on a route that names no run."""
    caller: str
    body: bytes
    query: Mapping[str, str]
    headers: Mapping[str, str]

    def parsed_body(self, model: type[M]) -> M:
        if len(self.body) > MAX_REQUEST_BYTES:
            raise TooLarge(f"The request is larger than {MAX_REQUEST_BYTES} bytes.")
        return _valid(lambda: model.model_validate_json(self.body))

    def parsed_query(self, model: type[M]) -> M:
        return _valid(lambda: model.model_validate(self.query))


@dataclass(frozen=True)
class Route:
    method: Literal["GET", "POST"]
    path: str
    answer: Callable[[Call], object]
    """Returns a `reply`, or its JSON as bytes. Its docstring is the route's description."""
    reply: Any
    status: int = 200
    body: type[BaseModel] | None = None
    query: type[BaseModel] | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    """Optional request headers, with what each means."""


def _valid(parse: Callable[[], M]) -> M:
    try:
        return parse()
    except ValidationError as error:
        raise BadInput(describe(error)) from None
