"""What the queue and the list of customers share: filters that live in the address, and a page at a time."""

from collections.abc import Callable, Iterable
from urllib.parse import urlencode

from flask import request

from kyb_console.desk import current_desk

ROWS_PER_PAGE = 50


def asked_for(names: Iterable[str]) -> dict[str, str]:
    return {name: request.args.get(name, "").strip() for name in (*names, "q", "demo", "cursor")}


def common_query(asked: dict[str, str]) -> dict[str, object]:
    return {"search": asked["q"] or None, "demo": worlds_shown(asked["demo"]), "limit": ROWS_PER_PAGE}


def worlds_shown(asked: str) -> str | None:
    """The demo shows only its invented customers, and a real console hides them unless asked."""
    return "only" if current_desk().is_demo else asked or None


def linker(path: str, asked: dict[str, str]) -> Callable[..., str]:
    """Links to the same list with some filters changed, from its first page unless a cursor is given."""

    def link(**changed: str) -> str:
        given = {name: value for name, value in (asked | {"cursor": ""} | changed).items() if value}
        return f"{path}?{urlencode(given)}" if given else path

    return link
