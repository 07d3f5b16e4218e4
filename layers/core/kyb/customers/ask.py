"""Asks a customer for what is missing, and takes the answer."""

import secrets
from collections.abc import Callable
from datetime import timedelta

from kyb.customers.acts import record, signed
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.asking import Answered, Asked, require_relationship
from kyb.domain.customer.asking import CustomerAnswer, Link, NewLink, link_path, token_hash, wanted
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.value import digest, now
from kyb.storage import links, timeline
from kyb.storage.documents import RESULT
from kyb.storage.folder import Folder


def ask(actor: Actor, customer: Customer, sent: NewLink, console_address: str | None) -> Link:
    """Only the token's hash is kept."""
    actor.require("analyst")
    require_relationship(customer)
    customer.refuse_before_first_run()
    token = digest("token", customer.customer_id, sent.secret) if sent.secret else secrets.token_urlsafe(32)
    ownership = Folder(str(timeline.publish(customer.customer_id).latest_run_id)).require(RESULT).ownership
    asked = Asked(
        **signed(actor),
        key=token_hash(token)[:16],
        token_hash=token_hash(token),
        expires_at=(now() + timedelta(days=sent.days)).replace(microsecond=0),
        wanted=wanted([concern.kind for concern in customer.unresolved], ownership),
        message=sent.message,
    )
    links.remember(asked.token_hash, customer.customer_id, asked.expires_at)
    link = record(actor, customer.customer_id, asked, sent.last_entry).customer.link
    if link is None or link.token_hash != asked.token_hash:
        raise Conflict("That link was made earlier, and has ended since. Make a new one.")
    url = console_address + link_path(token) if console_address else None
    return Link(url=url, token=token, expires_at=link.expires_at)


def answer(
    actor: Actor,
    customer: Customer,
    sent: CustomerAnswer,
    admit: Callable[[Customer], object] = lambda _: None,
) -> str:
    """Returns the id of the run that it starts. `admit` sees the state that it will follow, and may raise."""
    drops_ends = sent.ends is None and "ends" in sent.model_fields_set
    answered = Answered(**signed(actor), **dict(sent), drops_ends=drops_ends, sent_digest=sent.digest())
    return str(record(actor, customer.customer_id, answered, admit=admit).run_id)
