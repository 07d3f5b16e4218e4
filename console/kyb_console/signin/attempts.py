"""Sign-ins that are under way. Each has a cookie of its own, so that no tab overwrites another's."""

from typing import Any

from flask import after_this_request, current_app, request
from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug import Response

LIFE_S = 3600
# Every request carries them all, and the gateway takes 10 kB of headers.
MOST_AT_ONCE = 10


def keep(response: Response, attempt: dict[str, str]) -> None:
    under_way = [name for name in request.cookies if name.startswith(_cookie(""))]
    # Browsers send the oldest first.
    for name in under_way[: 1 - MOST_AT_ONCE]:
        response.delete_cookie(name, **_flags())
    response.set_cookie(_cookie(attempt["state"]), _signer().dumps(attempt), max_age=LIFE_S, **_flags())


def take(state: str) -> dict[str, str]:
    """Empty if this browser began no such sign-in, or too long ago."""
    try:
        attempt = _signer().loads(request.cookies.get(_cookie(state), ""), max_age=LIFE_S)
    except BadData:
        return {}

    @after_this_request
    def forget(response: Any) -> Any:
        response.delete_cookie(_cookie(state), **_flags())
        return response

    return dict(attempt)


def _cookie(state: str) -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}-{state}"


def _flags() -> dict[str, Any]:
    return {"secure": current_app.config["SESSION_COOKIE_SECURE"], "httponly": True, "samesite": "Lax"}


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt="sign-in")
