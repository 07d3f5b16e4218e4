"""Which refusal is which HTTP status, for the API, its client and the console."""

from http import HTTPStatus

from kyb.domain.errors import (
    AwaitsSecondPerson,
    BadInput,
    BadSetting,
    Conflict,
    Forbidden,
    KybError,
    NoSuchRecord,
    TooLarge,
    TooOften,
)
from kyb.domain.value import Value

# The first row that fits wins.
_REFUSALS: dict[type[KybError], HTTPStatus] = {
    AwaitsSecondPerson: HTTPStatus.ACCEPTED,
    Forbidden: HTTPStatus.FORBIDDEN,
    NoSuchRecord: HTTPStatus.NOT_FOUND,
    Conflict: HTTPStatus.CONFLICT,
    TooLarge: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    TooOften: HTTPStatus.TOO_MANY_REQUESTS,
    BadInput: HTTPStatus.BAD_REQUEST,
}


class Problem(Value):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def refusal_status(error: Exception) -> HTTPStatus | None:
    """None when the fault is not the caller's."""
    if isinstance(error, BadSetting):
        return None
    return next((status for kind, status in _REFUSALS.items() if isinstance(error, kind)), None)


def error_for(status: int, detail: str) -> KybError:
    kinds = {known.value: kind for kind, known in _REFUSALS.items()}
    return kinds.get(status, KybError)(detail)
