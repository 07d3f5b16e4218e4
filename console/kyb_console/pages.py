"""Renders the console's pages, which extend the dossier's."""

import secrets
from functools import cache
from http import HTTPStatus

from flask import Response, request
from jinja2 import Environment, PackageLoader

from kyb.api.statuses import refusal_status
from kyb.domain.customer.attachment import KNOWN_SUFFIXES, MAX_DOCUMENT_MB
from kyb.domain.errors import KybError
from kyb.domain.value import now
from kyb.dossier.pages import environment
from kyb_console.desk import current_desk


def page(template: str, status: HTTPStatus = HTTPStatus.OK, /, **values: object) -> Response:
    desk = current_desk()
    shared = {
        "stack": desk.stack,
        "is_demo": desk.is_demo,
        "is_deployed": desk.is_deployed,
        "person": desk.person,
        "is_visitor": desk.is_visitor,
        "may": desk.may,
        "now": now(),
        "path": request.path,
        # After an act, the last entry that came before it.
        "since": request.args.get("since", type=int),
        # What was typed, so that a refused form loses nothing.
        "form": request.form,
        # A form that is sent twice acts once.
        "form_key": secrets.token_hex(16),
        "error": None,
        "is_refusal": status >= HTTPStatus.BAD_REQUEST,
        # Where the page lives, when it is the answer to a form that was sent elsewhere.
        "address": None,
    }
    return Response(_templates().get_template(template).render(shared | values), status, mimetype="text/html")


def status_of(error: KybError) -> HTTPStatus:
    return refusal_status(error) or HTTPStatus.BAD_GATEWAY


def is_for_program() -> bool:
    return request.path.startswith("/v1")


@cache
def _templates() -> Environment:
    templates = environment(PackageLoader("kyb_console"))
    templates.globals.update(
        is_console=True, max_document_mb=MAX_DOCUMENT_MB, document_suffixes=KNOWN_SUFFIXES
    )
    return templates
