"""Who is signed in. A signed cookie says who; a row says that the session has not ended."""

import secrets

from flask import session

from kyb.domain.actor import Actor
from kyb.storage import sessions

LIFE_S = 8 * 3600


def begin(actor: Actor, id_token: str | None) -> None:
    # Another tab has just signed this person in, and may be using that session.
    if signed_in() == actor:
        return
    end()
    session_id = secrets.token_hex(16)
    sessions.open_session(session_id, LIFE_S, id_token)
    sessions.note_colleague(actor.name, actor.has("analyst"))
    session.update(id=session_id, actor=actor.model_dump(mode="json"))


def signed_in() -> Actor | None:
    if "id" in session and sessions.is_open(session["id"]):
        return Actor.model_validate(session["actor"])
    return None


def id_token() -> str | None:
    return sessions.id_token(session["id"]) if "id" in session else None


def end() -> None:
    if "id" in session:
        sessions.close_session(session["id"])
    session.clear()
