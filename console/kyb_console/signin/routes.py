"""The pages that sign a person in and out."""

import re
from http import HTTPStatus
from typing import cast
from urllib.parse import urlencode

from flask import Flask, current_app, g, redirect, request, session
from werkzeug import Response

from kyb_console.access import PublicBlueprint
from kyb_console.pages import page
from kyb_console.signin import attempts, sessions
from kyb_console.signin.provider import NoRole, Provider, SignInFailed
from kyb_console.signin.settings import CALLBACK_PATH, SignInSettings

routes = PublicBlueprint("sign_in", __name__)

# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks before they do.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]{0,500}")


def install(app: Flask, settings: SignInSettings) -> None:
    is_https = settings.address.startswith("https:")
    # Cookies ignore ports, and two consoles on one machine must not sign each other's users out.
    port = settings.address.rpartition(":")[2].strip("/[]")
    app.config.update(
        SESSION_COOKIE_NAME="__Host-kyb" if is_https else f"kyb-{port}",
        SESSION_COOKIE_SECURE=is_https,
        # With `Strict`, the browser would not send it when the provider sends the person back.
        SESSION_COOKIE_SAMESITE="Lax",
    )
    app.extensions["provider"] = Provider(app, settings)
    app.register_blueprint(routes)


@routes.get("/sign-in")
def sign_in() -> Response:
    wanted = request.args.get("next", "/")
    # Otherwise the provider would sign the last person straight back in.
    address, attempt = _provider().begin(prompt="login") if session.get("ask_again") else _provider().begin()
    response = redirect(address)
    attempts.keep(response, attempt | {"next": wanted if _OWN_PATH.fullmatch(wanted) else "/"})
    return response


@routes.get(CALLBACK_PATH)
def callback() -> Response:
    attempt = attempts.take(request.args.get("state", ""))
    g.wanted = attempt.pop("next", "/")
    try:
        sessions.begin(*_provider().signed_in(attempt))
    except NoRole:
        _forget()
        raise
    return redirect(g.wanted, HTTPStatus.SEE_OTHER)


@routes.post("/sign-out")
def sign_out() -> Response:
    """Answers with a page, since the content security policy stops a form's reply from leaving the site."""
    id_token = sessions.id_token()
    _forget()
    if onward := _provider().settings.sign_out_url:
        response = page("signin/signed_out.html", provider_page=onward, goes_on=True)
    else:
        response = page(
            "signin/signed_out.html", provider_page=_provider().sign_out_page(id_token), goes_on=False
        )
    # Half-typed reasons are kept in the browser.
    response.headers["Clear-Site-Data"] = '"storage"'
    return response


@routes.get("/signed-out")
def signed_out() -> Response:
    if sessions.signed_in():
        return redirect("/", HTTPStatus.SEE_OTHER)
    return page("signin/signed_out.html", provider_page=None, goes_on=False)


@routes.errorhandler(SignInFailed)
def failed(error: SignInFailed) -> Response:
    again = f"{_provider().settings.address}/sign-in?{urlencode({'next': g.get('wanted', '/')})}"
    return page("signin/failed.html", error.status, detail=str(error), sign_in_url=again)


def _forget() -> None:
    sessions.end()
    session["ask_again"] = True


def _provider() -> Provider:
    return cast(Provider, current_app.extensions["provider"])
