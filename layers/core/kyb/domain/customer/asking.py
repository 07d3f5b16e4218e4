"""What a customer is asked at a link, and what is sent to ask and to answer."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

from pydantic import ConfigDict, Field

from kyb.domain.customer.review import Justification, NewAct, Reasoned
from kyb.domain.run.ownership import SUBJECT, Ownership
from kyb.domain.run.request import DeclaredParty
from kyb.domain.value import Value, digest

LINK_DAYS = 14
MAX_LINK_DAYS = 60
MAX_LINK_DOCUMENTS = 20

_OWNERS = "Who owns the company, down to the people at the top, with their shares and dates of birth."
_PROOF = "A document that shows the owners, such as the list of shareholders or a signed ownership chart."
_DIRECTORS = "The names and dates of birth of all current directors."
_EXTRACT = "A recent extract from the company register."
# Only what is not known may be asked for. To hint at a hit or a finding would tip the customer off.
_WANTED = {
    "ownership_not_covered": (_OWNERS, _PROOF),
    "ownership_gap": (_OWNERS, _PROOF),
    "ownership_declared_only": (_PROOF,),
    "officers_incomplete": (_DIRECTORS,),
    "controller_unknown": ("The people who own, and who act for, any company that is a director.",),
    "company_not_found": (_EXTRACT,),
    "company_ambiguous": (_EXTRACT,),
    "registration_not_covered": (_OWNERS, _DIRECTORS, _PROOF, _EXTRACT),
    "registration_stale": (_EXTRACT,),
    "status_unknown": (_EXTRACT,),
    "representative_not_covered": ("A document that shows that the applicant may act for the company.",),
}

Token = Annotated[str, Field(max_length=200)]


class NewLink(NewAct):
    days: int = Field(LINK_DAYS, ge=1, le=MAX_LINK_DAYS)
    message: Justification | None = None
    """The customer reads it."""


class Link(Value):
    url: str | None
    """None where no console is hosted. It is given once, and cannot be had again."""
    token: str
    expires_at: datetime


class WhatIsAsked(Value):
    """All that the holder of a link learns."""

    company: str
    country: str
    wanted: tuple[str, ...]
    message: str | None
    expires_at: datetime
    received: tuple[str, ...]
    """The names of the documents that were sent through this link."""
    is_demo: bool


class CustomerAnswer(Value):
    model_config = ConfigDict(extra="forbid")

    people: tuple[DeclaredParty, ...] = Field((), max_length=100)
    message: Justification | None = None

    def digest(self) -> str:
        return digest(self.model_dump(mode="json"))[:16]


class NewVerification(Reasoned):
    document_id: str = Field(max_length=64)


def token_hash(token: str) -> str:
    return digest("link", token)


def link_path(token: str) -> str:
    return f"/answer/{token}"


def wanted(codes: Iterable[str], ownership: Ownership) -> tuple[str, ...]:
    """With nothing missing, it is the ordinary request, so that the list's absence says nothing either."""
    missing = set(codes)
    general = [item for code, items in _WANTED.items() if code in missing for item in items]
    companies = {party.id: party.name for party in ownership.parties if party.kind == "company"}
    particular = [
        f"About {companies[gap.party]}: {gap.ask_for}."
        for gap in ownership.gaps
        if gap.ask_for and gap.party != SUBJECT and gap.party in companies
    ]
    return tuple(dict.fromkeys((*general, *particular[:10]))) or (_OWNERS, _DIRECTORS, _PROOF)
