"""Renders the console's pages, which extend the dossier's."""

import secrets
from functools import cache
from http import HTTPStatus

from flask import Response, request
from jinja2 import Environment, PackageLoader

from kyb.domain.errors import BadInput, Conflict, KybError, NoSuchRecord, TooLarge
from kyb.dossier.pages import environment
from kyb_console.desk import current_desk

# The first row that fits wins.
_STATUSES = {
    NoSuchRecord: HTTPStatus.NOT_FOUND,
    Conflict: HTTPStatus.CONFLICT,
    TooLarge: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    BadInput: HTTPStatus.BAD_REQUEST,
    KybError: HTTPStatus.BAD_GATEWAY,
}


def page(template: str, status: HTTPStatus = HTTPStatus.OK, /, **values: object) -> Response:
    desk = current_desk()
    shared = {
        "stack": desk.stack,
        "is_demo": desk.is_demo,
        "path": request.path,
        # What was typed, so that a refused form loses nothing.
        "form": request.form,
        # A form that is sent twice starts one run.
        "form_key": secrets.token_hex(16),
        "error": None,
    }
    return Response(_templates().get_template(template).render(shared | values), status, mimetype="text/html")


def status_of(error: KybError) -> HTTPStatus:
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


@cache
def _templates() -> Environment:
    return environment(PackageLoader("kyb_console"))
