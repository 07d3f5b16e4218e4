"""Asks a customer for what is missing, and takes the answer."""

import secrets
from collections.abc import Callable
from datetime import timedelta

from kyb.customers.acts import record, signed
from kyb.customers.rerun import rerun
from kyb.domain.actor import Actor
from kyb.domain.customer.asking import CustomerAnswer, Link, NewLink, link_path, token_hash, wanted
from kyb.domain.customer.case_rules import is_cleared
from kyb.domain.customer.declaration import after_answer
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.run_record import OUTAGES
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Answered, Asked, LinkRevoked
from kyb.domain.errors import Conflict
from kyb.domain.identity.people import same_person_name
from kyb.domain.run.request import DeclaredParty
from kyb.domain.value import now
from kyb.storage import links
from kyb.storage.documents import RESULT
from kyb.storage.folder import Folder

_UNSCREENED = OUTAGES | {"sanctions_list_unavailable", "sanctions_list_doubtful", "sanctions_not_covered"}


def ask(actor: Actor, customer: Customer, sent: NewLink, console_address: str | None) -> Link:
    """A customer has one link at a time, so this ends any earlier one. Only the token's hash is kept."""
    actor.require("analyst")
    require_relationship(customer)
    token = secrets.token_urlsafe(32)
    ownership = Folder(str(customer.latest_run_id)).require(RESULT).ownership
    asked = Asked(
        **signed(actor),
        token_hash=token_hash(token),
        expires_at=(now() + timedelta(days=sent.days)).replace(microsecond=0),
        wanted=wanted((reason.code for reason in customer.unresolved), ownership),
        message=sent.message,
    )
    links.remember(asked.token_hash, customer.customer_id, asked.expires_at)
    record(customer.customer_id, asked, sent.last_entry)
    url = console_address + link_path(token) if console_address else None
    return Link(url=url, token=token, expires_at=asked.expires_at)


def revoke(actor: Actor, customer_id: str, sent: Reasoned) -> Customer:
    actor.require("analyst")
    revoked = LinkRevoked(**signed(actor), reason=sent.reason)

    def vet(customer: Customer) -> LinkRevoked:
        if customer.link is None:
            raise Conflict("This customer has no link to revoke.")
        return revoked

    return record(customer_id, revoked, sent.last_entry, vet)[0]


def answer(
    actor: Actor, customer: Customer, sent: CustomerAnswer, admit: Callable[[Customer], object] | None = None
) -> str:
    """Returns the id of the run that it starts. `admit` sees the state that it will follow, and may raise."""
    actor.require("analyst")
    answered = Answered(**signed(actor), message=sent.message, sent_digest=sent.digest())

    def vet(current: Customer) -> Answered:
        (admit or require_relationship)(current)
        if not sent.people:
            return answered
        names = (current.name, *current.other_names)
        people = after_answer(current.people, sent.people, names, lambda entry: _must_stay(entry, current))
        named = {entry.name.casefold() for entry in sent.people}
        replaced = (entry for entry in current.people if entry not in people)
        left_out = dict.fromkeys(entry.name for entry in replaced if entry.name.casefold() not in named)
        return answered.model_copy(update={"people": people, "left_out": tuple(left_out)})

    customer, entry = record(customer.customer_id, answered, None, vet)
    return run_for(actor, customer, entry)


def run_for(actor: Actor, customer: Customer, entry: Answered) -> str:
    """It is given the answer's people, so that they are screened even if another answer follows at once."""
    return rerun(actor, customer, "answer", f"answer {entry.number}", people=entry.people)


def require_relationship(customer: Customer) -> None:
    if not customer.is_current:
        raise Conflict(f"This customer is {customer.status}, so it can be neither asked nor verified.")


def _must_stay(entry: DeclaredParty, customer: Customer) -> bool:
    """No answer takes a person out of screening who is a hit, or who could not be screened."""
    if any(reason.code in _UNSCREENED for reason in customer.unresolved):
        return True
    seen = (
        *(hit for reason in customer.unresolved for hit in reason.hits),
        *customer.runs[str(customer.latest_run_id)].hits,
    )
    open_hits = [hit for hit in seen if hit.status in ("confirmed", "potential")]
    return any(
        same_person_name(hit.party_name, entry.name) and not is_cleared(hit, customer) for hit in open_hits
    )
