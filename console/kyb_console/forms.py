"""What every form that records an act has in common."""

from collections.abc import Callable
from http import HTTPStatus

from flask import redirect, request
from werkzeug import Response

from kyb.domain.errors import BadInput, KybError
from kyb_console.pages import status_of


def attempt(act: Callable[[], Response], show_again: Callable[[HTTPStatus, str], Response]) -> Response:
    """A refusal shows the page again, with the cause and with what was typed."""
    try:
        return act()
    except KybError as error:
        return show_again(status_of(error), str(error))


def go_to(address: str) -> Response:
    return redirect(address, HTTPStatus.SEE_OTHER)


def reason() -> str:
    # Browsers send each line break as two characters, and count it as one.
    if typed := request.form.get("reason", "").replace("\r\n", "\n").strip():
        return typed
    raise BadInput("Write a few words, so that whoever reads the record knows why.")
