"""Who may open a page. Every route needs a signed-in person, unless its blueprint says otherwise."""

from http import HTTPStatus
from urllib.parse import quote, urlencode

from flask import Blueprint, abort, current_app, redirect, request
from werkzeug import Response

from kyb_console.desk import VISITOR, act_as, current_desk
from kyb_console.pages import is_for_program, page
from kyb_console.signin import sessions


class PublicBlueprint(Blueprint):
    """Its pages open without signing in.

    Whoever opens one, the API sees a visitor with no role, and the page has none of the console's links.
    """


def admit() -> Response | None:
    """What a role may do is for the API's use cases to say."""
    settings = current_desk().sign_in
    if request.endpoint == "static" or is_public():
        act_as(VISITOR)
        return None
    if settings is None:
        return None
    actor = sessions.signed_in()
    act_as(actor or VISITOR)
    return None if actor else _ask_to_sign_in(settings.address)


def is_public() -> bool:
    return isinstance(current_app.blueprints.get(request.blueprint or ""), PublicBlueprint)


def _ask_to_sign_in(address: str) -> Response:
    is_navigation = request.headers.get("Sec-Fetch-Mode", "navigate") == "navigate"
    if is_for_program() or not is_navigation:
        abort(HTTPStatus.UNAUTHORIZED, f"Sign in first, at {address}/sign-in.")
    if request.method not in ("GET", "HEAD"):
        # A redirect would lose what was typed.
        return page("signin/expired.html", HTTPStatus.UNAUTHORIZED, sign_in_url=f"{address}/sign-in")
    wanted = f"{quote(request.path)}?{urlencode(list(request.args.items(multi=True)))}".removesuffix("?")
    return redirect(f"{address}/sign-in?{urlencode({'next': wanted})}")
