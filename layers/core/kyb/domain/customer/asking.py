"""What a customer is asked at a link, and what is sent to ask and to answer."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from kyb.domain.customer.review import Justification, NewAct, Reasoned, Stamp
from kyb.domain.run.kinds import Ending, EntityKind, kind, table
from kyb.domain.run.ownership import SUBJECT, Ownership
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.request import Business, DeclaredParty
from kyb.domain.value import Value, digest, is_none

LINK_DAYS = 14
MAX_LINK_DAYS = 60
MAX_LINK_DOCUMENTS = 20

_WANTED = {
    Trait.ASK_OWNERS: (
        "Who owns the company, down to the people at the top, with their shares and dates of birth."
    ),
    Trait.ASK_DIRECTORS: "The names and dates of birth of all current directors.",
    Trait.ASK_PROOF: (
        "A document that shows the owners, such as the list of shareholders or a signed ownership chart."
    ),
    Trait.ASK_CONTROLLERS: "The people who own, and who act for, any company that is a director.",
    Trait.ASK_EXTRACT: "A recent extract from the company register.",
    Trait.ASK_AUTHORITY: "A document that shows that the applicant may act for the company.",
}
_ORDINARY = (Trait.ASK_OWNERS, Trait.ASK_DIRECTORS, Trait.ASK_PROOF)

Token = Annotated[str, Field(max_length=200)]


class NewLink(NewAct):
    days: int = Field(LINK_DAYS, ge=1, le=MAX_LINK_DAYS)
    message: Justification | None = None
    """The customer reads it."""
    secret: str | None = Field(None, min_length=32, max_length=200)
    """Random, and new for each link. The token follows from it, so a repeat gives the same link again."""


class OpenLink(Stamp):
    kind: Literal["link"] = "link"
    token_hash: str
    expires_at: datetime
    wanted: tuple[str, ...]
    message: str | None = None


class Link(Value):
    url: str | None
    """None where no console is hosted. It is given once, and cannot be had again."""
    token: str
    expires_at: datetime


class WhatIsAsked(Value):
    """All that the holder of a link learns."""

    company: str
    country: str
    entity_kind: EntityKind = "company"
    wanted: tuple[str, ...]
    message: str | None
    expires_at: datetime
    received: tuple[str, ...]
    """The names of the documents that were sent through this link."""
    is_demo: bool


class CustomerAnswer(Value):
    model_config = ConfigDict(extra="forbid")

    people: tuple[DeclaredParty, ...] = Field((), max_length=100)
    entity_kind: EntityKind | None = Field(None, exclude_if=is_none)
    """Another kind than before also drops the earlier `ends`."""
    ends: Ending | None = Field(None, exclude_if=is_none)
    """Left out, the earlier one stands. An explicit null takes it back."""
    business: Business | None = Field(None, exclude_if=is_none)
    """Each field that it gives replaces the earlier one."""
    message: Justification | None = None

    @property
    def is_empty(self) -> bool:
        return not any(self.model_dump(exclude_defaults=True).values())

    def digest(self) -> str:
        return digest(self.model_dump(mode="json"))[:16]


class NewAdoption(NewAct):
    document_id: str = Field(max_length=64)


class NewVerification(Reasoned):
    document_id: str = Field(max_length=64)
    despite: Justification | None = None
    """Why you vouch for the people although the document's text does not bear them out."""


def token_hash(token: str) -> str:
    return digest("link", token)


def link_path(token: str) -> str:
    return f"/answer/{token}"


def wanted(codes: Collection[Code], ownership: Ownership) -> tuple[str, ...]:
    """With nothing missing, it is the ordinary request, so that the list's absence says nothing either."""
    entity_kind = ownership.parties[0].entity_kind if ownership.parties else None
    items = _WANTED | (_wanted_of(entity_kind) if entity_kind else {})
    general = [item for want, item in items.items() if any(code.has(want) for code in codes)]
    companies = {party.id: party.name for party in ownership.parties if party.kind == "company"}
    particular = [
        f"About {companies[gap.party]}: {gap.ask_for}."
        for gap in ownership.gaps
        if gap.ask_for and gap.party != SUBJECT and gap.party in companies
    ]
    particular += [
        f"About {companies[end.party]}: {proof}."
        for end in ownership.ends
        if end.cause == "declared"
        and end.party in companies
        and (proof := ownership.proof_of(end))
        and not (end.party == SUBJECT and entity_kind)
    ]
    asked = (*general, *particular[:10]) or [items[want] for want in _ORDINARY]
    return tuple(dict.fromkeys(asked))


def _wanted_of(entity_kind: EntityKind) -> dict[Trait, str]:
    its_kind = kind(entity_kind)
    roles = ", ".join(table().roles[role].lower() for role in its_kind.roles)
    people = f"The name and date of birth of everyone in any of these roles: {roles}."
    proof = f"These documents: {its_kind.document}."
    return {
        Trait.ASK_OWNERS: people,
        Trait.ASK_DIRECTORS: people,
        Trait.ASK_PROOF: proof,
        Trait.ASK_EXTRACT: proof,
    }
