"""What every form that records an act has in common."""

import re
from collections.abc import Callable
from http import HTTPStatus

from flask import redirect, request
from werkzeug import Response

from kyb.domain.errors import AwaitsSecondPerson, BadInput, KybError
from kyb_console.pages import status_of

# The API names the field at fault first, as in "country: is not a known country".
_FIELD = re.compile(r"([a-z_]+): (is |holds )?")
DAY_FAULT = "Write the day as year, month and day, such as 2026-03-03."


def attempt(
    act: Callable[[], Response | object], show_again: Callable[[HTTPStatus, str], Response], then: str
) -> Response:
    """Goes to `then`, unless the act has a response of its own.

    A refusal shows the page again, with the cause and with what was typed.
    """
    try:
        outcome = act()
    except AwaitsSecondPerson:
        # The top of the page shows the proposal.
        return go_to(then)
    except KybError as error:
        return show_again(status_of(error), in_plain_words(error))
    return outcome if isinstance(outcome, Response) else go_to(then)


def go_to(address: str) -> Response:
    return redirect(address, HTTPStatus.SEE_OTHER)


def reason() -> str:
    return str(typed("reason", is_required=True))


def typed(name: str, *, is_required: bool = False) -> str | None:
    # Browsers send each line break as two characters, and count it as one.
    text = request.form.get(name, "").replace("\r\n", "\n").strip()
    if is_required and not text:
        raise BadInput("Write a few words, so that whoever reads the record knows why.")
    return text or None


def last_entry() -> int | None:
    """The newest entry of the customer's timeline that the page showed."""
    return request.form.get("last_entry", type=int)


def in_plain_words(error: KybError) -> str:
    message = str(error)
    if field := _FIELD.match(message):
        rest = message[field.end() :]
        message = f"the {field[1].replace('_', ' ')} {field[2]}{rest}" if field[2] else rest
    return f"{message[:1].upper()}{message[1:].rstrip('.')}."
